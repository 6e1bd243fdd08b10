#include "space/gpu/cuda_machine.cuh"
#include "space/neighbors/gpu/search_on.hpp"

namespace hubble::space {
namespace {

__global__ void nothing() {}

}  // namespace

std::unique_ptr<GpuSearch> open_gpu_search(int choice, int rivals) {
  if (!cuda::why_no_device().empty()) return nullptr;
  int gpus = 0;
  cuda::check(cudaGetDeviceCount(&gpus), "starting");
  const cuda::DeviceScope scope(choice % gpus);
  cudaFuncAttributes attributes{};
  cuda::check(cudaFuncGetAttributes(&attributes, nothing),
              "loading kernels that were built for other cards (see CMAKE_CUDA_ARCHITECTURES)");
  const size_t sharers = (rivals + gpus - 1) / gpus;
  const size_t bytes = std::min(cuda::free_bytes() / 10 * 9 / sharers, cuda::allowed_bytes());
  return std::make_unique<device::SearchOn<device::CudaMachine>>(device::CudaMachine(choice % gpus), bytes);
}

}  // namespace hubble::space
