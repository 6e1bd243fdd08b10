#include "render/cuda/device.hpp"

#include "core/error.hpp"

namespace hubble::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw environment_error("the GPU failed while {} ({}); --backend simd draws without it", doing,
                          cudaGetErrorString(status));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "starting");
  return {stream, cudaStreamDestroy};
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "starting");
  return {event, cudaEventDestroy};
}

bool Memory::reserve(size_t bytes) {
  if (bytes <= size_) return true;
  bytes_.reset();
  size_ = 0;
  void* memory = nullptr;
  const cudaError_t status = place_ == device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // Clears it.
    return false;
  }
  check(status, "taking memory");
  bytes_.reset(memory);
  size_ = bytes;
  return true;
}

}  // namespace hubble::cuda
