// What comes before and after drawing on a GPU: copies for plugins, and the way from a canvas to a map.
#include "render/cuda/tile.cuh"
#include "render/kernels/copies-inl.hpp"
#include "render/keys.hpp"
#include "render/moments.hpp"

namespace hubble::cuda {
namespace {

constexpr int threads = 256;

int blocks_for(int count) { return (count + threads - 1) / threads; }

__device__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void __launch_bounds__(2 * threads)
    copy_kernel(const __grid_constant__ Job job, const Work work, const Copies copies, const Piece* places) {
  const Piece piece = work.pieces[blockIdx.x];
  const Sources& sources = share_sources(work);
  __syncthreads();
  for (uint32_t i = threadIdx.x; i < piece.count; i += blockDim.x) {
    device::copy_points(job, sources, piece, piece.begin + i, copies, places[blockIdx.x].begin + i);
  }
}

// With the border of one pixel that inherits too.
constexpr int heirs_on(const Level& level) { return (level.width + 2) * (level.height + 2); }

__device__ void inherit(double* cells, const Level& level, const Level& coarser, int heir) {
  const int column = heir % (level.width + 2) - 1, row = heir / (level.width + 2) - 1;
  cells[level.index(column, row)] += inherited(cells, coarser, column, row);
}

// A row of blocks takes a plane.
__global__ void inherit_kernel(const __grid_constant__ Canvas canvas, int n) {
  const Level* level = canvas.pyramid.level + n;
  if (thread_index() < heirs_on(*level)) inherit(canvas.sums(blockIdx.y), level[0], level[1], thread_index());
}

// Most levels are too small to be worth a launch each. One block takes those of a plane, down to level `last`.
__global__ void inherit_small_kernel(const __grid_constant__ Canvas canvas, int last) {
  for (const Level* level = canvas.pyramid.level + Pyramid::levels - 2; level >= canvas.pyramid.level + last; --level) {
    for (int heir = threadIdx.x; heir < heirs_on(*level); heir += blockDim.x)
      inherit(canvas.sums(blockIdx.x), level[0], level[1], heir);
    __syncthreads();
  }
}

// Spreads every level over the next finer one, as far as level 1.
void collapse(const Canvas& canvas, int planes, cudaStream_t stream) {
  constexpr int most_threads = 1024;
  int n = 1;
  while (heirs_on(canvas.pyramid.level[n]) > 3 * most_threads) ++n;
  inherit_small_kernel<<<planes, most_threads, 0, stream>>>(canvas, n);
  while (--n > 0)
    inherit_kernel<<<dim3(blocks_for(heirs_on(canvas.pyramid.level[n])), planes), threads, 0, stream>>>(canvas, n);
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
  sums_kernel<T><<<blocks, threads, 0, stream>>>(cells, pyramid.level[0], pyramid.level[1], job.faces, gain, map);
}

}  // namespace

void copy_particles(const Job& job, const Work& work, const Copies& copies, const Piece* places, cudaStream_t stream) {
  copy_kernel<<<work.count, 2 * threads, 0, stream>>>(job, work, copies, places);
}

void develop(const Job& job, const Canvas& canvas, double gain, Planes planes, double* totals, cudaStream_t stream) {
  const auto pixels = static_cast<int>(planes.pixels);
  if (job.is_smooth) collapse(canvas, job.planes, stream);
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
