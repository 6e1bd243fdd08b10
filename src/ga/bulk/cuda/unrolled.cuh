// A whole product in each thread's registers. A warp reads its 32 rows as one run of memory, and deals them out to its
// threads through shared memory.
#pragma once

#include "ga/bulk/cuda/device.cuh"

namespace hubble::ga::gpu {

#include "generated/unrolled_cuda.inc"

inline constexpr unsigned unrolled_block = 128;

template <class T, int size, void (*product)(const T*, const T*, T*)>
__global__ void __launch_bounds__(unrolled_block)
    unrolled_kernel(const Piece<T>* __restrict__ a, const Piece<T>* __restrict__ b, Piece<T>* __restrict__ c,
                    size_t rows) {
  constexpr unsigned each = Piece<T>::size, pieces = size / each;
  __shared__ Piece<T> tiles[unrolled_block * (pieces + 1)];  // With a spare piece a row, rows start in different banks.
  const unsigned lane = threadIdx.x % warp_size;
  const size_t first = thread_index() - lane;
  if (first >= rows) return;
  const unsigned count = pieces * (rows - first < warp_size ? rows - first : warp_size);
  Piece<T>* tile = tiles + (threadIdx.x - lane) * (pieces + 1);
  Piece<T>* own = tile + lane * (pieces + 1);

  Piece<T> loaded[2][pieces];
#pragma unroll
  for (unsigned p = 0; p < pieces; ++p) {
    const unsigned i = p * warp_size + lane;
    const size_t at = first * pieces + (i < count ? i : 0);
    loaded[0][p] = a[at];
    loaded[1][p] = b[at];
  }
  T values[3][size];
#pragma unroll
  for (int operand = 0; operand < 2; ++operand) {
#pragma unroll
    for (unsigned p = 0; p < pieces; ++p) {
      const unsigned i = p * warp_size + lane;
      tile[i + i / pieces] = loaded[operand][p];
    }
    __syncwarp();
#pragma unroll
    for (unsigned p = 0; p < pieces; ++p) {
      const Piece<T> piece = own[p];
#pragma unroll
      for (unsigned k = 0; k < each; ++k) values[operand][p * each + k] = piece.values[k];
    }
    __syncwarp();
  }

  product(values[0], values[1], values[2]);

#pragma unroll
  for (unsigned p = 0; p < pieces; ++p) {
    Piece<T> piece;
#pragma unroll
    for (unsigned k = 0; k < each; ++k) piece.values[k] = values[2][p * each + k];
    own[p] = piece;
  }
  __syncwarp();
#pragma unroll
  for (unsigned p = 0; p < pieces; ++p) {
    const unsigned i = p * warp_size + lane;
    if (i < count) c[first * pieces + i] = tile[i + i / pieces];
  }
}

template <class T>
class Unrolled final : public Multiplier<T> {
 public:
  explicit Unrolled(size_t index) : index_(index) {}

  // Rows start on 16 bytes wherever the card allocated them.
  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    using Kernel = void (*)(const Piece<T>*, const Piece<T>*, Piece<T>*, size_t);
#define HUBBLE_LIST(function, size) unrolled_kernel<T, size, function<T>>,
    const Kernel kernels[] = {HUBBLE_UNROLLED_KERNELS(HUBBLE_LIST)};
#undef HUBBLE_LIST
    launch(kernels[index_], blocks_for(rows, unrolled_block), unrolled_block, 0, reinterpret_cast<const Piece<T>*>(a),
           reinterpret_cast<const Piece<T>*>(b), reinterpret_cast<Piece<T>*>(c), rows);
  }

 private:
  size_t index_;
};

}  // namespace hubble::ga::gpu
