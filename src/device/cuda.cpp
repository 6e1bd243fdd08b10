#include "device/cuda.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"
#include "core/memory.hpp"

namespace hubble::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw environment_error("the GPU failed while {} ({}); choose another --backend to work without it", doing,
                          cudaGetErrorString(status));
}

std::string why_no_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status == cudaSuccess && count > 0 ? "" : cudaGetErrorString(status);
}

size_t free_bytes() {
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "counting its memory");
  return free;
}

size_t allowed_bytes() {
  const char* text = std::getenv("HUBBLE_GPU_BYTES");
  const double limit = text != nullptr ? std::strtod(text, nullptr) : 0x1p63;
  return limit < 0x1p63 ? static_cast<size_t>(std::max(limit, 0.0)) : SIZE_MAX;
}

void refuse_bytes(size_t bytes) {
  throw environment_error("the GPU has {} free, and the arrays need {} more there; free some, or copy them to the host",
                          format_bytes(static_cast<double>(free_bytes())), format_bytes(static_cast<double>(bytes)));
}

DeviceScope::DeviceScope(int device) {
  check(cudaGetDevice(&outer_), "starting");
  check(cudaSetDevice(device), "starting");
  has_changed_ = device != outer_;
}

DeviceScope::~DeviceScope() {
  if (has_changed_) cudaSetDevice(outer_);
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
