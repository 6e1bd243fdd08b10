// Counts particles on a GPU.
#include "render/cuda/tile.cuh"
#include "render/kernels/census-inl.hpp"

namespace hubble::cuda {
namespace {

// Several blocks share each piece, since a census often has only a few.
constexpr int census_threads = 256, census_blocks_a_piece = 4;

__global__ void __launch_bounds__(census_threads)
    census_kernel(const __grid_constant__ Job job, const Work work, unsigned long long* counts) {
  __shared__ unsigned own[SizeClasses::count];
  const Piece piece = work.pieces[blockIdx.x];
  if (blockIdx.y * census_threads >= piece.count) return;
  const Sources& sources = share_sources(work);
  if (threadIdx.x < SizeClasses::count) own[threadIdx.x] = 0;
  __syncthreads();
  for (uint32_t i = blockIdx.y * census_threads + threadIdx.x; i < piece.count; i += gridDim.y * census_threads) {
    const device::Counted counted = device::counted_at(job, sources, piece, piece.begin + i);
    if (counted.keep) atomicAdd(own + counted.size, 1);
  }
  __syncthreads();
  if (threadIdx.x < SizeClasses::count && own[threadIdx.x] > 0) atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
}

}  // namespace

void count_particles(const Job& job, const Work& work, SizeCounts* counts, cudaStream_t stream) {
  census_kernel<<<dim3(work.count, census_blocks_a_piece), census_threads, 0, stream>>>(
      job, work, reinterpret_cast<unsigned long long*>(counts));
}

}  // namespace hubble::cuda
