#include "plugin/passes-inl.hpp"

namespace hubble::plugin {
namespace {

constexpr unsigned block_size = 256;

__global__ void pass_kernel(const Stages stages, const hubble_batch batch) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i < batch.count) device::pass_at(stages, batch, i);
}

}  // namespace

int run_cuda(const Stages& stages, const hubble_batch& batch, void* stream) {
  if (batch.count == 0) return cudaSuccess;
  pass_kernel<<<(batch.count + block_size - 1) / block_size, block_size, 0, static_cast<cudaStream_t>(stream)>>>(stages,
                                                                                                                 batch);
  return cudaGetLastError();
}

}  // namespace hubble::plugin
