// Products through complex matrices: see ga/bulk/matrices.hpp. The work space is six planes, real and imaginary for a,
// b and c, each in the order (row, part, x, column), which holds the matrix's entry (column ^ x, column).
#pragma once

#include <algorithm>

#include "ga/bulk/cuda/device.cuh"

namespace hubble::ga::gpu {

template <class T>
struct Space {
  T* planes;
  size_t plane_size;
  size_t row_size;
  unsigned side;
  unsigned run;  // The values that a block transforms: one or more whole runs of `side`.

  __device__ T* plane(unsigned index) const { return planes + index * plane_size; }
};

template <class T>
__device__ T* shared_run() {
  extern __shared__ double shared_words[];
  return reinterpret_cast<T*>(shared_words);
}

template <class T>
__device__ void hadamard(T* values, const Space<T>& space) {
  for (unsigned gap = 1; gap < space.side; gap *= 2) {
    __syncthreads();
    for (unsigned pair = threadIdx.x; pair < space.run / 2; pair += blockDim.x) {
      const unsigned low = 2 * pair - (pair & (gap - 1));
      const T u = values[low], v = values[low + gap];
      values[low] = u + v;
      values[low + gap] = u - v;
    }
  }
  __syncthreads();
}

// blockIdx.y is the plane.
template <class T>
__global__ void to_matrices(const Space<T> space, const Slot<T>* __restrict__ slots, const T* a, const T* b) {
  T* values = shared_run<T>();
  const size_t first = size_t{blockIdx.x} * space.run, within = first & (space.row_size - 1);
  const T* row = (blockIdx.y < 2 ? a : b) + (first - within);
  for (unsigned i = threadIdx.x; i < space.run; i += blockDim.x) {
    const Slot<T> slot = slots[within + i];
    values[i] = slot.imaginary == blockIdx.y % 2 ? slot.factor * row[slot.position] : 0;
  }
  hadamard(values, space);
  for (unsigned i = threadIdx.x; i < space.run; i += blockDim.x) space.plane(blockIdx.y)[first + i] = values[i];
}

template <class T>
__global__ void from_matrices(const Space<T> space, const Slot<T>* __restrict__ slots, T* c) {
  T* values = shared_run<T>();
  const size_t first = size_t{blockIdx.x} * space.run, within = first & (space.row_size - 1);
  for (unsigned i = threadIdx.x; i < space.run; i += blockDim.x) values[i] = space.plane(4 + blockIdx.y)[first + i];
  hadamard(values, space);
  for (unsigned i = threadIdx.x; i < space.run; i += blockDim.x) {
    const Slot<T> slot = slots[within + i];
    if (slot.imaginary == blockIdx.y) c[first - within + slot.position] = values[i] / (slot.factor * space.side);
  }
}

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T real, imaginary;
};

// A block of 16 x 16 threads makes one square tile of one part of c. A tile of a matrix is also a tile of its plane.
template <class T, unsigned tile>
__global__ void __launch_bounds__(block_size) multiply_matrices(const Space<T> space, const Pairs<T> pairs) {
  constexpr unsigned threads = 16, each = tile / threads;
  __shared__ Complex<T> left[tile][tile + 1], right[tile][tile];
  const unsigned side = space.side, tiles = side / tile;
  const unsigned column = blockIdx.x % tiles * tile, row = blockIdx.x / tiles % tiles * tile;
  const size_t matrix = blockIdx.x / tiles / tiles, area = size_t{side} * side;
  const Blade part = matrix & pairs.all;
  const unsigned across = threadIdx.x % threads, down = threadIdx.x / threads;

  Complex<T> sums[each][each] = {};
  for (const Blade y : BladesOf{pairs.free(part)}) {
    const T weight = pairs.weight(y ^ part, y);
    const size_t a = (matrix - part + (y ^ part)) * area, b = (matrix - part + y) * area;
    for (unsigned inner = 0; inner < side; inner += tile) {
#pragma unroll
      for (unsigned step = 0; step < each * each; ++step) {
        const unsigned i = step * block_size + threadIdx.x, x = i / tile, j = i % tile;
        const size_t in_a = a + ((row ^ inner) + x) * side + inner + j,
                     in_b = b + ((inner ^ column) + x) * side + column + j;
        left[x ^ j][j] = {weight * space.plane(0)[in_a], weight * space.plane(1)[in_a]};
        right[x ^ j][j] = {space.plane(2)[in_b], space.plane(3)[in_b]};
      }
      __syncthreads();
#pragma unroll 8
      for (unsigned k = 0; k < tile; ++k) {
#pragma unroll
        for (unsigned i = 0; i < each; ++i) {
#pragma unroll
          for (unsigned j = 0; j < each; ++j) {
            const Complex<T> u = left[down + i * threads][k], v = right[k][across + j * threads];
            Complex<T>& sum = sums[i][j];
            sum = {sum.real + u.real * v.real - u.imaginary * v.imaginary,
                   sum.imaginary + u.real * v.imaginary + u.imaginary * v.real};
          }
        }
      }
      __syncthreads();
    }
  }

#pragma unroll
  for (unsigned step = 0; step < each * each; ++step) {
    right[down + step / each * threads][across + step % each * threads] = sums[step / each][step % each];
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < tile * tile; i += block_size) {
    const unsigned x = i / tile, j = i % tile;
    const size_t in_c = matrix * area + ((row ^ column) + x) * side + column + j;
    space.plane(4)[in_c] = right[x ^ j][j].real;
    space.plane(5)[in_c] = right[x ^ j][j].imaginary;
  }
}

template <class T>
class ByMatrices final : public Multiplier<T> {
 public:
  explicit ByMatrices(const Matrices& matrices)
      : row_size_(size_t{1} << matrices.dimensions()),
        plane_size_(std::max<size_t>(row_size_, 1 << 20)),  // The work space then stays in the card's cache.
        side_(matrices.side()),
        slots_(card().upload(matrices.slots<T>(Matrices::Order::x_then_z))),
        squares_(card().upload(matrices.split().blade_squares<T>())),
        pairs_(matrices.split().pairs(squares_.get())),
        planes_(card().allocate<T>(6 * plane_size_)) {}

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    const unsigned run = std::max<size_t>(side_, std::min<size_t>(row_size_, 512)), tile = side_ < 32 ? 16 : 32;
    const Space<T> space{planes_.get(), plane_size_, row_size_, side_, run};
    for (size_t first = 0; first < rows * row_size_; first += plane_size_) {
      const unsigned count = std::min(plane_size_, rows * row_size_ - first);
      launch(to_matrices<T>, dim3(count / run, 4), 128, run * sizeof(T), space, slots_.get(), a + first, b + first);
      launch(tile == 16 ? multiply_matrices<T, 16> : multiply_matrices<T, 32>, count / (tile * tile), block_size, 0,
             space, pairs_);
      launch(from_matrices<T>, dim3(count / run, 2), 128, run * sizeof(T), space, slots_.get(), c + first);
    }
  }

 private:
  size_t row_size_, plane_size_;
  unsigned side_;
  DeviceArray<Slot<T>> slots_;
  DeviceArray<T> squares_;
  Pairs<T> pairs_;
  DeviceArray<T> planes_;
};

}  // namespace hubble::ga::gpu
