#include "card/reader.hpp"
#include "core/error.hpp"
#include "device/cuda.hpp"

namespace hubble::card {

void check_reachable(const Strided& numbers, const char* name) {
  if (const std::string why = cuda::why_no_device(); !why.empty()) {
    throw environment_error("'{}' is on a GPU, but CUDA finds none ({}); copy the arrays to the host", name, why);
  }
  const int gpu = *numbers.first.gpu;
  cudaPointerAttributes found{};
  cuda::check(cudaPointerGetAttributes(&found, numbers.first.address), "looking at the arrays");
  if (found.type != cudaMemoryTypeManaged && (found.type != cudaMemoryTypeDevice || found.device != gpu)) {
    throw usage_error("'{}' is not in the memory of GPU {}; say where it is", name, gpu);
  }
  const uintptr_t steps = reinterpret_cast<uintptr_t>(numbers.first.address) | static_cast<uintptr_t>(numbers.stride);
  if (numbers.first.is_swapped || steps % size_of(numbers.first.type) != 0) {
    throw usage_error("'{}' is on a GPU, where numbers must be aligned and in the machine's byte order; copy it", name);
  }
}

}  // namespace hubble::card
