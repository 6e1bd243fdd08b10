// Products with no table. A team of threads, one or a warp, sums each coefficient.
#pragma once

#include "ga/bulk/cuda/device.cuh"

namespace hubble::ga::gpu {

template <class T, unsigned team>
__global__ void signs_kernel(const Pairs<T> pairs, const uint32_t* __restrict__ positions, const T* __restrict__ a,
                             const T* __restrict__ b, T* __restrict__ c, size_t count) {
  const size_t index = thread_index() / team;
  if (index >= count) return;
  const Blade k = index & pairs.all;
  const size_t row = index - k;

  // The member's number chooses among the lowest free vectors, and its loop among the rest.
  const unsigned member = threadIdx.x % team;
  Blade free = pairs.free(k), fixed = pairs.fixed(k);
  bool idle = false;
  for (unsigned bit = 1; bit < team; bit *= 2) {
    const Blade lowest = free & -free;
    if ((member & bit) != 0) {
      fixed |= lowest;
      idle = idle || lowest == 0;
    }
    free ^= lowest;
  }
  T sum = 0;
  if (!idle) {
    for (const Blade chosen : BladesOf{free}) {
      const Blade y = fixed | chosen, x = y ^ k;
      sum += pairs.weight(x, y) * a[row + positions[x]] * b[row + positions[y]];
    }
  }
  for (unsigned gap = team / 2; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0U, sum, gap);
  if (member == 0) c[row + positions[k]] = sum;
}

template <class T>
class BySigns final : public Multiplier<T> {
 public:
  explicit BySigns(const Diagonal& diagonal)
      : dimensions_(diagonal.dimensions()),
        positions_(card().upload(grade_positions(dimensions_))),
        squares_(card().upload(diagonal.blade_squares<T>())),
        pairs_(diagonal.pairs(squares_.get())) {}

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    const size_t count = rows << dimensions_;
    const bool long_sums = dimensions_ >= 10;
    launch(long_sums ? signs_kernel<T, warp_size> : signs_kernel<T, 1>,
           blocks_for(long_sums ? count * warp_size : count), block_size, 0, pairs_, positions_.get(), a, b, c, count);
  }

 private:
  int dimensions_;
  DeviceArray<uint32_t> positions_;
  DeviceArray<T> squares_;
  Pairs<T> pairs_;
};

}  // namespace hubble::ga::gpu
