// Work on a caller's arrays is queued on the default stream, behind whatever filled them.
#pragma once

#include <memory>

#include "device/cuda.hpp"

namespace hubble::card {

inline constexpr unsigned block_threads = 256;
inline constexpr const char* doing = "reading the arrays";

inline unsigned blocks_for(size_t items) { return static_cast<unsigned>((items + block_threads - 1) / block_threads); }

__device__ inline size_t item() { return size_t{blockIdx.x} * block_threads + threadIdx.x; }

template <class T>
T* reserved(cuda::Memory& memory, size_t count) {
  if (!memory.reserve(count * sizeof(T))) cuda::refuse_bytes(count * sizeof(T));
  return memory.as<T>();
}

template <class T>
std::shared_ptr<T> allocated(size_t count) {
  const auto memory = std::make_shared<cuda::Memory>();
  return {memory, reserved<T>(*memory, count)};
}

// It waits for the kernels before it, and reports their failures.
inline void copy_to_host(void* to, const void* from, size_t bytes) {
  cuda::check(cudaGetLastError(), doing);
  cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), doing);
}

}  // namespace hubble::card
