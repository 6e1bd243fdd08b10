#include <algorithm>

#include "bare_read.hpp"

namespace hubble::bench {
namespace {

constexpr int threads = 512, together = 8;

__global__ void read_kernel(uint4* words, size_t count) {
  unsigned bits = 0;
#pragma unroll
  for (int i = 0; i < together; ++i) {
    const uint4 word = words[min((size_t{blockIdx.x} * together + i) * threads + threadIdx.x, count - 1)];
    bits |= word.x ^ word.y ^ word.z ^ word.w;
  }
  if (bits != 0) words[0].x = bits;  // Never, but the compiler cannot know.
}

}  // namespace

double gpu_bare_read_ms(size_t bytes) {
  uint4* words = nullptr;
  if (cudaMalloc(&words, bytes) != cudaSuccess) return 0;
  cudaMemset(words, 0x5a, bytes);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const size_t count = bytes / sizeof(uint4);
  float least = 1e30F;
  for (int attempt = 0; attempt < 9; ++attempt) {
    cudaEventRecord(start);
    read_kernel<<<(count + threads * together - 1) / (threads * together), threads>>>(words, count);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms = 0;
    cudaEventElapsedTime(&ms, start, stop);
    least = std::min(least, ms);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cudaFree(words);
  return cudaGetLastError() == cudaSuccess ? least : 0;
}

}  // namespace hubble::bench
