// A piece reaches into most planes of depth, and leaves only a few splats in each. A tile for each piece would not pay,
// so a GPU first sorts the splats of many pieces into *bins*. A bin holds those of one sheet whose footprints begin in
// one square of one level of the pyramid. Its splats are painted in *runs*, each by one warp.
#pragma once

#include <algorithm>

#include "render/cuda/launch.hpp"
#include "render/kernels/smooth-inl.hpp"

namespace hubble::cuda {

struct Run {
  // A run is summed in floats, so this also bounds its rounding.
  static constexpr uint32_t most_splats = 512;

  uint32_t first;
  uint16_t count, sheet;
};

struct Square {
  static constexpr int colors = 32;

  uint32_t first_bin;  // That of its first sheet. Those of the other sheets follow it.
  uint32_t color;      // Squares that are near one another differ in it.
};

// It only points into a SortingRoom.
struct Bins {
  static constexpr int side = 32, taps = 8;  // Of a square, and of every footprint.

  struct Tally {
    unsigned long long allotted;  // The runs in its upper half, and the splats in the lower.
    uint32_t taken;               // By the painters.
  };

  Bins(const Job& job, int sheet_count, SortingRoom room) : sheets(sheet_count) {
    const Pyramid pyramid(job.camera.width, job.camera.height);
    for (int n = 0; n < Pyramid::levels; ++n) {
      const Level& level = pyramid.level[n];
      squares[n] = {static_cast<int>(count), squares_along(level.width)};
      count += squares_along(level.width) * squares_along(level.height);
    }
    count *= sheets;
    static_assert(DepthPlanes::blend < 1, "a particle lies in two planes at most");
    const size_t most = 2 * size_t{room.particles};
    const auto take = [&]<class T>(T*& array, size_t items) {
      array = room.memory != nullptr ? reinterpret_cast<T*>(static_cast<char*>(room.memory) + bytes) : nullptr;
      bytes += aligned(items * sizeof(T));
    };
    take(tally, 1);
    take(places, count);
    bytes_to_clear = bytes;
    take(runs, std::min<size_t>(count, most) + most / Run::most_splats);
    take(splats, most);
    if (job.planes > 1) take(values, most);
  }

  // Where a footprint begins, counted from the outer edge of its level's margin.
  static __device__ int corner_of(float center) { return __float2int_rd(center + 0.5F) - taps / 2 + Pyramid::margin; }

  __device__ Square square_of(const device::Placed& placed) const {
    const Squares own = squares[placed.level];
    const unsigned column = static_cast<unsigned>(corner_of(placed.x)) / side;
    const unsigned row = static_cast<unsigned>(corner_of(placed.y)) / side;
    return {(own.first + row * own.across + column) * sheets,
            (placed.level % 2U * 4 + (row + (placed.level & 2)) % 4) * 4 + column % 4};
  }

  struct Squares {
    int first, across;
  };
  Squares squares[Pyramid::levels];
  int sheets;
  uint32_t count = 0;
  size_t bytes = 0, bytes_to_clear = 0;

  Tally* tally = nullptr;
  uint32_t* places = nullptr;  // For each bin, first how many splats it has, and then where the next one goes.
  Run* runs = nullptr;
  float4* splats = nullptr;  // Each is x, y, h and the amount.
  float* values = nullptr;   // Null unless the map is of a quantity.

 private:
  static int squares_along(int pixels) { return (pixels + 2 * Pyramid::margin + side - 1) / side; }
};

}  // namespace hubble::cuda
