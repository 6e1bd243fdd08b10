// What comes before and after drawing on a GPU: copies for plugins, and the way from a canvas to a map.
#include "render/cuda/launch.hpp"
#include "render/kernels/copies-inl.hpp"
#include "render/keys.hpp"
#include "render/moments.hpp"

namespace hubble::cuda {
namespace {

constexpr int threads = 256;

int blocks_for(int count) { return (count + threads - 1) / threads; }

__device__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void __launch_bounds__(2 * threads)
    copy_kernel(const __grid_constant__ Drawing drawing, const Copies copies, const Piece* places) {
  const Piece piece = drawing.pieces[blockIdx.x];
  for (uint32_t i = threadIdx.x; i < piece.count; i += blockDim.x) {
    device::copy_points(drawing.job, drawing.sources, piece, piece.begin + i, copies, places[blockIdx.x].begin + i);
  }
}

__global__ void inherit_kernel(double* cells, Level level, Level coarser) {
  const int column = thread_index() % (level.width + 2) - 1, row = thread_index() / (level.width + 2) - 1;
  if (row <= level.height) cells[level.index(column, row)] += inherited(cells, coarser, column, row);
}

// `coarser` has no width in the point modes.
template <class T>
__global__ void sums_kernel(const double* cells, Level level, Level coarser, Faces faces, double gain, T* map) {
  const int column = thread_index() % level.width, row = thread_index() / level.width;
  if (row >= level.height) return;
  const double drawn = cells[level.index(column, row)];
  const double coarse = coarser.width > 0 ? inherited(cells, coarser, column, row) : 0;
  const double sum = faces.wrap ? faces.cut(drawn, coarse, column, row) : drawn + coarse;
  map[thread_index()] = static_cast<T>(gain * sum);
}

__global__ void spread_kernel(const double* sums, int pixels, float* planes) {
  if (thread_index() >= pixels) return;
  const size_t first = thread_index(), second = first + pixels, third = second + pixels;
  const Moments<double> moments = moments_of(sums[first], sums[second], sums[third]);
  planes[first] = static_cast<float>(sqrt(moments.variance));
  planes[second] = static_cast<float>(moments.mean);
  planes[third] = static_cast<float>(moments.weight);
}

// A key of `nearest` is two words: the value's, then the depth's.
__global__ void keys_kernel(const uint32_t* keys, int pixels, float* values, float* depths) {
  const int pixel = thread_index();
  if (pixel >= pixels) return;
  values[pixel] = value_of(keys[depths != nullptr ? 2 * pixel : pixel]);
  if (depths != nullptr) depths[pixel] = value_of(keys[2 * pixel + 1]);
}

template <class T>
void develop_sum(const Job& job, const Pyramid& pyramid, double* cells, double gain, T* map, cudaStream_t stream) {
  const int width = job.camera.width, height = job.camera.height, blocks = blocks_for(width * height);
  if (!job.is_smooth) {
    sums_kernel<T><<<blocks, threads, 0, stream>>>(cells, {0, width, width, height}, {}, {}, gain, map);
    return;
  }
  for (int n = Pyramid::levels - 2; n > 0; --n) {
    const Level& level = pyramid.level[n];
    inherit_kernel<<<blocks_for((level.width + 2) * (level.height + 2)), threads, 0, stream>>>(cells, level,
                                                                                               pyramid.level[n + 1]);
  }
  sums_kernel<T><<<blocks, threads, 0, stream>>>(cells, pyramid.level[0], pyramid.level[1], job.faces, gain, map);
}

}  // namespace

void copy_particles(const Drawing& drawing, const Copies& copies, const Piece* places, cudaStream_t stream) {
  copy_kernel<<<drawing.count, 2 * threads, 0, stream>>>(drawing, copies, places);
}

void develop(const Job& job, const Canvas& canvas, double gain, Planes planes, double* totals, cudaStream_t stream) {
  const auto pixels = static_cast<int>(planes.pixels);
  if (job.planes == spread_recipe.planes) {
    for (int plane = 0; plane < planes.count; ++plane)
      develop_sum(job, canvas.pyramid, canvas.sums(plane), gain, totals + plane * planes.pixels, stream);
    spread_kernel<<<blocks_for(pixels), threads, 0, stream>>>(totals, pixels, planes.data);
    return;
  }
  if (job.rule == Merge::sum) {
    for (int plane = 0; plane < planes.count; ++plane)
      develop_sum(job, canvas.pyramid, canvas.sums(plane), gain, planes[plane].data(), stream);
    return;
  }
  float* depths = job.rule == Merge::nearest ? planes[1].data() : nullptr;
  keys_kernel<<<blocks_for(pixels), threads, 0, stream>>>(static_cast<const uint32_t*>(canvas.memory), pixels,
                                                          planes[0].data(), depths);
}

cudaError_t check_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, keys_kernel);
}

}  // namespace hubble::cuda
