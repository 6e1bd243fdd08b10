#include "ga/bulk/cuda/card.hpp"

#include "core/error.hpp"
#include "core/memory.hpp"

namespace hubble::ga {
namespace gpu {
namespace {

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

}  // namespace

void check(cudaError_t status) {
  if (status != cudaSuccess) throw environment_error("CUDA failed: {}; use --backend cpu", cudaGetErrorString(status));
}

void require_card() {
  if (!has_cuda()) throw environment_error("there is no CUDA card, or no driver for it; use --backend cpu");
}

std::string card_name() {
  int device = 0;
  cudaDeviceProp properties{};
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  return properties.name;
}

const Memory& card() {
  static const CardMemory memory;
  return memory;
}

}  // namespace gpu

bool has_cuda() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

}  // namespace hubble::ga
