#include <cub/device/device_radix_sort.cuh>

#include "card/cuda/grid.cuh"
#include "card/cuda/sort.hpp"

namespace hubble::card {

int sort_pairs(std::array<uint64_t*, 2> keys, std::array<uint32_t*, 2> values, uint32_t count) {
  constexpr int bits = 63;
  cub::DoubleBuffer<uint64_t> both_keys(keys[0], keys[1]);
  cub::DoubleBuffer<uint32_t> both_values(values[0], values[1]);
  size_t bytes = 0;
  cuda::check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, both_keys, both_values, count, 0, bits), doing);
  cuda::Memory memory;
  char* work = reserved<char>(memory, bytes + 1);  // Without an address, the sort would only be sized again.
  cuda::check(cub::DeviceRadixSort::SortPairs(work, bytes, both_keys, both_values, count, 0, bits), doing);
  cuda::check(cudaStreamSynchronize(nullptr), doing);
  return both_keys.selector;
}

}  // namespace hubble::card
