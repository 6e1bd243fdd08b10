#include "card/cells.hpp"
#include "card/cuda/grid.cuh"
#include "card/cuda/numbers.cuh"
#include "card/cuda/sort.hpp"
#include "card/hilbert.hpp"

namespace hubble::card {
namespace {

constexpr int bits = 21;  // Of each coordinate.

// A position along one axis, as a whole number of so many bits.
struct Axis {
  Source source;
  double corner;
  double per_length;

  __device__ uint32_t operator[](size_t index) const {
    return min(__double2uint_rz((source[index] - corner) * per_length), (1U << bits) - 1);
  }
};

__global__ void find_places(Axis x, Axis y, Axis z, uint32_t count, uint64_t* places, uint32_t* indices) {
  const size_t i = item();
  if (i >= count) return;
  places[i] = hilbert_place<bits>(x[i], y[i], z[i]);
  indices[i] = static_cast<uint32_t>(i);
}

// Steps of a large prime visit every particle of a cell once, and any prefix of them is spread through all of it.
__global__ void shuffle_cells(const uint32_t* sorted, uint32_t count, uint32_t cell, uint32_t* order) {
  constexpr uint64_t step = 2'654'435'761;
  const size_t slot = item();
  if (slot >= count) return;
  const auto number = static_cast<uint32_t>(slot / cell), begin = number * cell;
  order[slot] = sorted[begin + (slot - begin + number) * step % min(cell, count - begin)];
}

}  // namespace

std::shared_ptr<const Array<uint32_t>> order_along_curve(const std::array<Strided, 3>& position, uint32_t count,
                                                         Cube cube, uint32_t cell) {
  const int gpu = *position[0].first.gpu;
  const cuda::DeviceScope scope(gpu);
  const auto axis = [&](size_t k) {
    return Axis{Source(position[k]), cube.corner[k], cube.side > 0 ? (1U << bits) / cube.side : 0};
  };
  cuda::Memory places_memory;
  uint64_t* places = reserved<uint64_t>(places_memory, 2 * size_t{count});
  const std::array indices{allocated<uint32_t>(count), allocated<uint32_t>(count)};
  find_places<<<blocks_for(count), block_threads>>>(axis(0), axis(1), axis(2), count, places, indices[0].get());
  const int sorted = sort_pairs({places, places + count}, {indices[0].get(), indices[1].get()}, count);
  shuffle_cells<<<blocks_for(count), block_threads>>>(indices[sorted].get(), count, cell, indices[1 - sorted].get());
  cuda::check(cudaGetLastError(), doing);
  cuda::check(cudaStreamSynchronize(nullptr), doing);
  return std::make_shared<const Array<uint32_t>>(gpu, indices[1 - sorted], count);
}

}  // namespace hubble::card
