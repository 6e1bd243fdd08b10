// The baseline, as Schwinn, Goerlitz and Hildenbrand published it, with batches added: a thread for each coefficient.
#pragma once

#include "ga/bulk/cuda/device.cuh"

namespace hubble::ga::gpu {

template <class T, bool weighted>
__global__ void table_kernel(const uint32_t* __restrict__ offsets, const Summand* __restrict__ summands,
                             const T* __restrict__ weights, const T* __restrict__ a, const T* __restrict__ b,
                             T* __restrict__ c, size_t size, size_t count) {
  const size_t index = thread_index();
  if (index >= count) return;
  const size_t k = index & (size - 1), row = index - k;
  T sum = 0;
  for (uint32_t t = offsets[k], end = offsets[k + 1]; t < end; ++t) {
    const Summand summand = summands[t];
    const T left = weighted ? weights[t] * a[row + summand.i()] : a[row + summand.i()];
    sum += (summand.negative() ? -left : left) * b[row + summand.j()];
  }
  c[index] = sum;
}

template <class T>
class ByTable final : public Multiplier<T> {
 public:
  explicit ByTable(const Table& table)
      : size_(table.c.size()),
        offsets_(card().upload(table.offsets)),
        summands_(card().upload(table.summands)),
        weights_(card().upload(std::vector<T>(table.weights.begin(), table.weights.end()))) {}

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    const size_t count = rows * size_;
    const unsigned threads =
        count < 1 << 16 ? warp_size : block_size;  // One product then still reaches every processor.
    launch(weights_ ? table_kernel<T, true> : table_kernel<T, false>, blocks_for(count, threads), threads, 0,
           offsets_.get(), summands_.get(), weights_.get(), a, b, c, size_, count);
  }

 private:
  size_t size_;
  DeviceArray<uint32_t> offsets_;
  DeviceArray<Summand> summands_;
  DeviceArray<T> weights_;
};

}  // namespace hubble::ga::gpu
