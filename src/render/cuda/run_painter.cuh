// Paints runs of binned splats. A warp has a tile to itself and adds one splat at a time, with a pixel for each thread.
// So it needs no atomic additions there, and can sum in floats amounts that span many decades.
#pragma once

#include "render/cuda/bins.cuh"
#include "render/cuda/painter.cuh"

namespace hubble::cuda {

// It lives in shared memory, and the whole warp makes each call.
template <class Real>
class RunPainter {
 public:
  __device__ void clear() {
    for (int i = Warp::rank(); i < side * side; i += Warp::size) tile_[i] = 0;
  }

  // Adds each amount, times its value to the `power`, to one plane of the canvas. It leaves the tile clear.
  __device__ void paint(const Bins& bins, Run run, int power, const Canvas& canvas, double* sums) {
    const uint32_t end = run.first + run.count;
    const auto own_from = [end](uint32_t first) { return min(first + Warp::rank(), end - 1); };
    float4 next = bins.splats[own_from(run.first)];
    device::Placed placed{};
    for (uint32_t first = run.first; first < end; first += Warp::size) {
      const float4 splat = next;
      next = bins.splats[own_from(first + Warp::size)];
      Real term = first + Warp::rank() < end ? splat.w : 0;
      for (int i = 0; i < power; ++i) term *= bins.values[own_from(first)];
      placed = device::place(splat.x, splat.y, splat.z);
      lay_out(placed, term);
      add(min(end - first, Warp::size), __ballot_sync(whole_warp, is_wide(placed)));
    }
    const auto edge_before = [](float center) { return (Bins::corner_of(center) & -Bins::side) - Pyramid::margin; };
    const Level grid = canvas.level_of(run.sheet, canvas.pyramid.level[placed.level]);
    flush(sums + grid.index(edge_before(placed.x), edge_before(placed.y)), grid.pitch);
  }

 private:
  static constexpr int taps = Bins::taps, side = Bins::side + taps;

  // One load brings something of four splats.
  static constexpr int together = 4;
  template <class T>
  struct alignas(16) Four {
    T of[together];
  };
  template <class T>
  struct OfSplats {
    Four<T> fours[Warp::size / together + 1];  // The spare one puts each tap in banks of its own.

    __device__ T& own() { return fours[Warp::rank() / together].of[Warp::rank() % together]; }
  };

  static __device__ bool is_wide(const device::Placed& placed) { return placed.h > device::widest_for(taps / 2); }

  // Each thread works out the footprint of one splat.
  __device__ void lay_out(const device::Placed& placed, Real term) {
    float across[taps], along[taps];
    const float per_h = quick_inverse(placed.h);
    device::spread_over<taps>(placed.x, per_h, across);
    device::spread_over<taps>(placed.y, per_h, along);
    fold_tails<taps, 2>(placed.h, across);
    fold_tails<taps, 2>(placed.h, along);
    const int skipped = is_wide(placed) ? 0 : taps / 4;  // A narrow footprint's rows are moved into the lower half.
#pragma unroll
    for (int i = 0; i < taps; ++i) {
      across_[i].own() = across[i];
      along_[i].own() = term * (skipped > 0 && i < taps / 2 ? along[(i + taps / 4) % taps] : along[i]);
    }
    const auto in_square = [](float center) { return Bins::corner_of(center) & (Bins::side - 1); };
    corner_.own() = ((in_square(placed.y) + skipped) * side + in_square(placed.x)) * static_cast<int>(sizeof(Real));
    __syncwarp();
  }

  // A thread has a pixel in a footprint's lower half. It has one in the upper half too, which only the `wide` reach.
  __device__ void add(int count, unsigned wide) {
    // Shared memory serves a wide load twice as fast where the threads read alike in pairs.
    const int column = Warp::rank() / 2 % taps, row = Warp::rank() % 2 + Warp::rank() / (2 * taps) * 2;
    char* const own = reinterpret_cast<char*>(tile_ + row * side + column);
#pragma unroll
    for (int four = 0; four < Warp::size / together; ++four) {
      if (four % 2 == 0 && four * together >= count) break;
      const Four<int> corner = corner_.fours[four];
      const Four<float> across = across_[column].fours[four];
      const Four<Real> lower = along_[row].fours[four], upper = along_[row + taps / 2].fours[four];
#pragma unroll
      for (int i = 0; i < together; ++i) {
        Real *const below = reinterpret_cast<Real*>(own + corner.of[i]), *const above = below + taps / 2 * side;
        const Real sum_below = *below;
        if ((wide >> (four * together + i) & 1) != 0) *above += across.of[i] * upper.of[i];
        *below = sum_below + across.of[i] * lower.of[i];
        __syncwarp();
      }
    }
  }

  // The tile may overhang its level, but only where it is 0.
  __device__ void flush(double* corner, int pitch) {
    constexpr int rows = 4, steps = rows * side / Warp::size;
    static_assert(rows * side % Warp::size == 0 && side % rows == 0);
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int first = step * Warp::size + Warp::rank();
      double* cell = corner + first / side * pitch + first % side;
#pragma unroll
      for (int row = 0; row < side; row += rows, cell += rows * pitch) {
        const Real sum = tile_[first + row * side];
        if (sum == 0) continue;
        tile_[first + row * side] = 0;
        atomicAdd(cell, double{sum});
      }
    }
  }

  Real tile_[side * side];
  OfSplats<float> across_[taps];
  OfSplats<Real> along_[taps];  // Times the amount.
  OfSplats<int> corner_;        // In bytes from that of the tile.
};

}  // namespace hubble::cuda
