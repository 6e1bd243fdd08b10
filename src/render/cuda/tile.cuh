// The pixels that a piece can reach, kept in shared memory while its block draws, and flushed once.
#pragma once

#include <algorithm>

#include "render/cuda/rules.cuh"

namespace hubble::cuda {

inline constexpr int block_threads = 512;
inline constexpr int blocks_a_processor = 2;  // One reads particles while the other clears or flushes its tile.

// Copies the sources of the block's piece to shared memory. The whole block calls this, and must then synchronize.
inline __device__ const Sources& share_sources(const Work& work) {
  __shared__ uint64_t words[sizeof(Sources) / sizeof(uint64_t)];
  const auto* own = reinterpret_cast<const uint64_t*>(work.sources + work.pieces[blockIdx.x].sources);
  for (unsigned i = threadIdx.x; i < sizeof words / sizeof(uint64_t); i += blockDim.x) words[i] = own[i];
  return *reinterpret_cast<const Sources*>(words);
}

// The shared memory that a launch gives each block.
inline __device__ unsigned char* tile_memory() {
  extern __shared__ __align__(16) unsigned char memory[];
  return memory;
}

// A rectangle of the picture. It is empty if it did not fit.
struct Patch {
  int left = 0, bottom = 0;
  int width = 0, height = 0;

  __device__ int area() const { return width * height; }
  __device__ bool holds(int column, int row) const {
    return column >= left && column < left + width && row >= bottom && row < bottom + height;
  }
  __device__ int index(int column, int row) const { return (row - bottom) * width + column - left; }
};

// A small tile has several copies of each cell, one beside the other: a warp's additions then meet less often.
template <class Rule>
class Tile {
 public:
  using Cell = typename Rule::Cell;

  // With more, an H100 would have to halve its first-level cache.
  static constexpr int bytes(const Canvas& canvas) { return std::min(canvas.shared_bytes, 94 << 10); }

  // The most cells that pay for their clearing and flushing.
  static __device__ int capacity(const Canvas& canvas, uint32_t writes) {
    return min(bytes(canvas) / static_cast<int>(sizeof(Cell)), static_cast<int>(writes));
  }

  __device__ Tile(const Rule& rule, int area, int capacity) : rule_(rule) {
    cells_ = reinterpret_cast<Cell*>(tile_memory());
    while (Rule::is_sum && copies_ < warpSize && 2 * copies_ * area <= capacity) copies_ *= 2;
    mine_ = cells_ + (threadIdx.x & (copies_ - 1));
  }

  __device__ Cell* at(int index) const { return mine_ + index * copies_; }

  __device__ void clear(int area) const {
    for (int i = threadIdx.x; i < area * copies_; i += blockDim.x) cells_[i] = {};
  }

  // Calls visit(the first copy of a cell, its index on the grid), sharing the patch among the block's threads.
  template <class Visit>
  __device__ void for_each(const Patch& patch, const Level& grid, Visit visit) const {
    for (int i = threadIdx.x; i < patch.area(); i += blockDim.x) {
      visit(cells_ + i * copies_, grid.index(patch.left + i % patch.width, patch.bottom + i / patch.width));
    }
  }

  __device__ void flush(const Patch& patch, const Level& grid) const {
    for_each(patch, grid, [&](const Cell* cell, int pixel) {
      Cell whole{};
      for (int i = 0; i < copies_; ++i) whole = Rule::combined(whole, cell[(i + threadIdx.x) & (copies_ - 1)]);
      rule_.flush(whole, pixel);
    });
  }

 private:
  const Rule& rule_;
  Cell* cells_;
  Cell* mine_;
  int copies_ = 1;
};

inline void launch(void (*kernel)(Drawing), const Drawing& drawing, int shared_bytes, cudaStream_t stream) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  kernel<<<drawing.work.count, block_threads, shared_bytes, stream>>>(drawing);
}

}  // namespace hubble::cuda
