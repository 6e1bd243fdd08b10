#include "ga/bulk/cuda/matrix.cuh"
#include "ga/bulk/cuda/signs.cuh"
#include "ga/bulk/cuda/table.cuh"
#include "ga/bulk/cuda/unrolled.cuh"

namespace hubble::ga {
namespace gpu {

template <class T>
__global__ void turn_kernel(const Turn turn, int dimensions, const uint32_t* positions, T* values, size_t pairs) {
  const size_t index = thread_index(), row = index >> (dimensions - 2);
  if (index < pairs) turn.apply(index - (row << (dimensions - 2)), positions, values + (row << dimensions));
}

template <class T>
__global__ void add_kernel(const Piece<T>* __restrict__ a, const Piece<T>* __restrict__ b, Piece<T>* __restrict__ c,
                           size_t pieces) {
  const size_t i = thread_index();
  if (i >= pieces) return;
  Piece<T> sum = a[i];
  const Piece<T> other = b[i];
  for (int k = 0; k < Piece<T>::size; ++k) sum.values[k] += other.values[k];
  c[i] = sum;
}

constexpr int burst_chains = 8, burst_steps = 4096;

// The sum is never negative, which the compiler cannot know.
template <class T>
__global__ void burst_kernel(T half, T* never_written) {
  T values[burst_chains], sum = 0;
  for (int i = 0; i < burst_chains; ++i) values[i] = threadIdx.x + i;
#pragma unroll 16
  for (int step = 0; step < burst_steps; ++step) {
    for (T& value : values) value = value * half + half;
  }
  for (const T value : values) sum += value;
  if (sum < 0) *never_written = sum;
}

template <class T>
class CudaBackend final : public Backend<T> {
  using Made = std::unique_ptr<Multiplier<T>>;

  std::string name() const override { return card_name(); }
  const Memory& memory() const override { return card(); }

  Made table(Table table) const override { return std::make_unique<ByTable<T>>(table); }
  Made unrolled(size_t index) const override { return std::make_unique<Unrolled<T>>(index); }
  Made signs(const Diagonal& diagonal) const override { return std::make_unique<BySigns<T>>(diagonal); }
  Made matrix(const Matrices& matrices) const override { return std::make_unique<ByMatrices<T>>(matrices); }

  void turn(std::span<const Turn> turns, int dimensions, const uint32_t* positions, T* values,
            size_t rows) const override {
    const size_t pairs = rows << (dimensions - 2);
    for (const Turn& turn : turns)
      launch(turn_kernel<T>, blocks_for(pairs), block_size, 0, turn, dimensions, positions, values, pairs);
  }

  void add(const T* a, const T* b, T* c, size_t count) const override {
    const size_t pieces = count / Piece<T>::size;
    launch(add_kernel<T>, blocks_for(pieces), block_size, 0, reinterpret_cast<const Piece<T>*>(a),
           reinterpret_cast<const Piece<T>*>(b), reinterpret_cast<Piece<T>*>(c), pieces);
  }

  double burst() const override {
    constexpr size_t threads = 1 << 22;
    launch(burst_kernel<T>, blocks_for(threads), block_size, 0, T{0.5}, static_cast<T*>(nullptr));
    return static_cast<double>(threads) * burst_chains * burst_steps;
  }
};

}  // namespace gpu

template <class T>
const Backend<T>& cuda_backend() {
  gpu::require_card();
  static const gpu::CudaBackend<T> backend;
  return backend;
}
template const Backend<float>& cuda_backend<float>();
template const Backend<double>& cuda_backend<double>();

}  // namespace hubble::ga
