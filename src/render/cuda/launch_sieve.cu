// Sifts particles on a GPU, for the sample that places the planes of depth.
#include "render/cuda/tile.cuh"
#include "render/kernels/transform-inl.hpp"

namespace hubble::cuda {
namespace {

using namespace device;

constexpr int threads = 256, together = 4;  // A thread has so many particles' loads under way.

__device__ __noinline__ void sight(const Job& job, const Sources& sources, const Piece& piece, uint32_t slot,
                                   float chance, float own_amount, Sightings sightings) {
  const Points point = project_points<anything>(job, sources, piece, slot);
  const float amount = point.mass * share_in_picture(job.camera, point.x, point.y, point.h);
  if (!point.keep || amount == 0 || !isfinite(amount + point.z)) return;
  const auto place = atomicAdd(sightings.count, 1ULL);
  if (place < Sighting::most) sightings.found[place] = {point.x, point.y, point.z, point.h, amount, chance, own_amount};
}

__device__ void multiply_by(const KernelField& field, const uint32_t (&slots)[together], float (&amounts)[together]) {
  float values[together];
  for (float& value : values) value = field.offset;
  for (int term = 0; term < field.terms; ++term) {
    for (int i = 0; i < together; ++i) values[i] += field.factor[term] * load_column(field.column[term], slots[i]);
  }
  for (int i = 0; i < together; ++i) amounts[i] *= values[i];
}

__global__ void __launch_bounds__(threads, 4)
    sift_kernel(const __grid_constant__ Job job, const Work work, const Sieve sieve, Sightings sightings) {
  const Piece& piece = work.pieces[blockIdx.x];
  const uint32_t copy = piece.copy, begin = piece.begin, end = begin + sieve.part_of(piece.count, blockIdx.x);
  if (begin == end) return;
  const Sources& sources = share_sources(work);
  if (__syncthreads_or(threadIdx.x == 0 && __ldcg(sightings.count) >= Sighting::most) != 0) return;
  for (uint32_t first = begin + threadIdx.x; first < end; first += together * threads) {
    uint32_t slots[together], bits[together];
    float amounts[together];
    for (int i = 0; i < together; ++i) {
      slots[i] = min(first + i * threads, end - 1);
      bits[i] = copy;
      amounts[i] = 1;
    }
    for (const KernelField& position : sources.position) {
      for (int i = 0; i < together; ++i) {
        if (position.terms > 0) bits[i] = mixed_with(bits[i], load_column(position.column[0], slots[i]));
      }
    }
    multiply_by(sources.mass, slots, amounts);
    multiply_by(sources.weight, slots, amounts);
#pragma unroll
    for (int i = 0; i < together; ++i) {
      if (first + i * threads < end && sieve.keeps(chance_from(bits[i]), amounts[i]))
        sight(job, sources, piece, slots[i], chance_from(bits[i]), amounts[i], sightings);
    }
  }
}

}  // namespace

void sift_particles(const Job& job, const Work& work, const Sieve& sieve, Sightings sightings, cudaStream_t stream) {
  sift_kernel<<<work.count, threads, 0, stream>>>(job, work, sieve, sightings);
}

}  // namespace hubble::cuda
