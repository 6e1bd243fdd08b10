// What comes before and after drawing on a GPU: copies for plugins, and the way from a canvas to a map.
#include "core/keys.hpp"
#include "render/cuda/developing.cuh"
#include "render/cuda/tile.cuh"
#include "render/kernels/copies-inl.hpp"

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

// A row of blocks takes a sheet of a plane.
__global__ void inherit_kernel(const __grid_constant__ Canvas canvas, int n) {
  const Level* level = canvas.pyramid.level + n;
  double* cells = canvas.sums(0) + size_t{blockIdx.y} * canvas.pyramid.cells;
  if (thread_index() < heirs_on(*level)) inherit(cells, level[0], level[1], thread_index());
}

// Most levels are too small to be worth a launch each. One block takes those of a sheet, down to level `last`.
__global__ void inherit_small_kernel(const __grid_constant__ Canvas canvas, int last) {
  double* cells = canvas.sums(0) + size_t{blockIdx.x} * canvas.pyramid.cells;
  for (const Level* level = canvas.pyramid.level + Pyramid::levels - 2; level >= canvas.pyramid.level + last; --level) {
    for (int heir = threadIdx.x; heir < heirs_on(*level); heir += blockDim.x) inherit(cells, level[0], level[1], heir);
    __syncthreads();
  }
}

// Spreads every level over the next finer one, as far as level 1.
void collapse(const Canvas& canvas, int planes, cudaStream_t stream) {
  constexpr int most_threads = 1024;
  const int sheets = planes * canvas.sheets;
  int n = 1;
  while (heirs_on(canvas.pyramid.level[n]) > 3 * most_threads) ++n;
  inherit_small_kernel<<<sheets, most_threads, 0, stream>>>(canvas, n);
  while (--n > 0)
    inherit_kernel<<<dim3(blocks_for(heirs_on(canvas.pyramid.level[n])), sheets), threads, 0, stream>>>(canvas, n);
}

template <int planes>
__global__ void sums_kernel(const Developing developing, const Planes map) {
  if (!developing.has_pixel()) return;
  for (int sheet = 0; sheet < developing.sheets; ++sheet) {
    float values[planes];
    developing.read(sheet, values);
    for (int plane = 0; plane < planes; ++plane)
      map.data[plane * map.stride + sheet * developing.pixels() + developing.pixel()] = values[plane];
  }
}

// A key of `nearest` is two words: the value's, then the depth's.
__global__ void keys_kernel(const uint32_t* keys, int pixels, float* values, float* depths) {
  const int pixel = thread_index();
  if (pixel >= pixels) return;
  values[pixel] = value_of(keys[depths != nullptr ? 2 * pixel : pixel]);
  if (depths != nullptr) depths[pixel] = value_of(keys[2 * pixel + 1]);
}

}  // namespace

void copy_particles(const Job& job, const Work& work, const Copies& copies, const Piece* places, cudaStream_t stream) {
  copy_kernel<<<work.count, 2 * threads, 0, stream>>>(job, work, copies, places);
}

Developing begin_developing(const Job& job, const Canvas& canvas, double gain, cudaStream_t stream) {
  const Level of_points{0, job.camera.width, job.camera.width, job.camera.height};
  Developing developing{
      canvas.sums(0), canvas.cells, canvas.cells / canvas.sheets, canvas.sheets, of_points, {}, {}, gain};
  if (!job.is_smooth) return developing;
  collapse(canvas, job.planes, stream);
  developing.level = canvas.pyramid.level[0];
  developing.coarser = canvas.pyramid.level[1];
  developing.faces = job.faces;
  return developing;
}

void develop(const Job& job, const Canvas& canvas, double gain, Planes planes, cudaStream_t stream) {
  if (job.rule == Merge::sum) {
    const auto kernel = job.planes == 3 ? sums_kernel<3> : job.planes == 2 ? sums_kernel<2> : sums_kernel<1>;
    return begin_developing(job, canvas, gain, stream).launch(kernel, stream, planes);
  }
  const auto pixels = static_cast<int>(planes.pixels);
  float* depths = job.rule == Merge::nearest ? planes[1].data() : nullptr;
  keys_kernel<<<blocks_for(pixels), threads, 0, stream>>>(static_cast<const uint32_t*>(canvas.memory), pixels,
                                                          planes[0].data(), depths);
}

cudaError_t check_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, keys_kernel);
}

}  // namespace hubble::cuda
