// The last step from a canvas's sums to the values of a map. A thread takes one pixel through all the sheets.
#pragma once

#include <type_traits>

#include "render/cuda/launch.hpp"
#include "render/moments.hpp"

namespace hubble::cuda {

struct Developing {
  // A block is several rows high, since those inherit from the same cells.
  static constexpr unsigned block_width = 32, block_height = 8;

  const double* cells;
  size_t cells_a_plane, cells_a_sheet;
  int sheets;
  Level level, coarser;  // The second has no width in the point modes.
  Faces faces;
  double gain;

  template <class... Arguments>
  void launch(void (*kernel)(Developing, Arguments...), cudaStream_t stream,
              std::type_identity_t<Arguments>... arguments) const {
    const dim3 blocks((level.width + block_width - 1) / block_width, (level.height + block_height - 1) / block_height);
    kernel<<<blocks, dim3(block_width, block_height), 0, stream>>>(*this, arguments...);
  }

  static __device__ int column() { return static_cast<int>(blockIdx.x * block_width + threadIdx.x); }
  static __device__ int row() { return static_cast<int>(blockIdx.y * block_height + threadIdx.y); }
  __device__ bool has_pixel() const { return column() < level.width && row() < level.height; }
  __device__ size_t pixel() const { return static_cast<size_t>(row()) * level.width + column(); }
  __device__ size_t pixels() const { return static_cast<size_t>(level.height) * level.width; }

  // The thread's pixel of one sheet, in each plane of a ValueMap.
  template <int planes>
  __device__ void read(int sheet, float (&values)[planes]) const {
    double sums[planes];
    for (int plane = 0; plane < planes; ++plane) {
      const double* own = cells + plane * cells_a_plane + sheet * cells_a_sheet;
      const double drawn = __ldcs(own + level.index(column(), row()));
      const double coarse = coarser.width > 0 ? inherited(own, coarser, column(), row()) : 0;
      sums[plane] = gain * (faces.wrap ? faces.cut(drawn, coarse, column(), row()) : drawn + coarse);
    }
    if constexpr (planes == spread_recipe.planes) {
      const Moments<double> moments = moments_of(sums[0], sums[1], sums[2]);
      sums[0] = sqrt(moments.variance);
      sums[1] = moments.mean;
    }
    for (int plane = 0; plane < planes; ++plane) values[plane] = static_cast<float>(sums[plane]);
  }
};

// Queues the steps before the last.
Developing begin_developing(const Job& job, const Canvas& canvas, double gain, cudaStream_t stream);

}  // namespace hubble::cuda
