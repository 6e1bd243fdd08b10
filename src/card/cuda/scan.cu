#include <cub/device/device_scan.cuh>

#include "card/cuda/grid.cuh"
#include "card/cuda/scan.hpp"

namespace hubble::card {

void sum_earlier(uint32_t* values, size_t count) {
  size_t bytes = 0;
  cuda::check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, values, count), doing);
  const std::shared_ptr<char> work = allocated<char>(bytes + 1);  // Without an address, it would only be sized again.
  cuda::check(cub::DeviceScan::ExclusiveSum(work.get(), bytes, values, values, count), doing);
  cuda::check(cudaStreamSynchronize(nullptr), doing);
}

}  // namespace hubble::card
