// The card's memory, and launches. All work goes to the default stream.
#pragma once

#include <cuda_runtime.h>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "ga/bulk/backend.hpp"

namespace hubble::ga::gpu {

inline constexpr unsigned warp_size = 32, block_size = 256;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw environment_error("CUDA failed: {}; use --backend cpu", cudaGetErrorString(status));
}

inline unsigned blocks_for(size_t threads, unsigned each = block_size) { return (threads + each - 1) / each; }

__device__ inline size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes, Arguments... arguments) {
  if (grid.x == 0) return;
  kernel<<<grid, block, shared_bytes>>>(arguments...);
  check(cudaGetLastError());
}

// What one instruction loads.
template <class T>
struct alignas(16) Piece {
  static constexpr int size = 16 / sizeof(T);
  T values[size];
};

class CardMemory final : public Memory {
 public:
  void require(double bytes, const std::string& what) const override {
    if (bytes < 1 << 24) return;
    size_t available = 0, total = 0;
    check(cudaMemGetInfo(&available, &total));
    if (bytes > available) {
      throw environment_error("{} would need {} of the GPU's memory, and {} is free; ask for less", what,
                              format_bytes(bytes), format_bytes(available));
    }
  }
  void wait() const override { check(cudaDeviceSynchronize()); }

 private:
  std::shared_ptr<void> allocate_bytes(size_t bytes) const override {
    require(bytes, "an array");
    void* memory = nullptr;
    if (bytes > 0) check(cudaMalloc(&memory, bytes));
    return {memory, [](void* owned) { cudaFree(owned); }};
  }
  void copy_bytes(const void* from, void* to, size_t bytes) const override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }
};

inline const CardMemory card;

}  // namespace hubble::ga::gpu
