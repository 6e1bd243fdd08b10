// How particles combine in a pixel, on the canvas and in a block's tile of shared memory. A rule has a tile's Cell, and
// a Mark: what one particle leaves, of which each pixel gets a share.
#pragma once

#include "core/keys.hpp"
#include "render/cuda/launch.hpp"

namespace hubble::cuda {

// Sums in 32-bit fixed point, since only integers have atomic additions of their own in shared memory. A piece cannot
// overflow a cell, rounding is dithered so that it has no bias, and amounts too small to keep 11 bits go to the canvas.
class FixedSum {
 public:
  using Cell = int;
  static constexpr bool is_sum = true;
  struct Mark {
    float amount, quanta;
    uint32_t dither;  // A fraction of a quantum.
  };

  __device__ FixedSum(const Canvas& canvas, const Piece& piece) : sums_(canvas.sums(0)) {
    most_quanta_ = static_cast<float>(1 << min(22, __clz(static_cast<int>(piece.count + piece.count / 64)) - 1));
    per_quantum_ = most_quanta_ / piece.most_amount;
    most_quanta_ *= 1.001F;  // For rounding.
  }

  __device__ Mark mark(float amount, float /*value*/, float /*depth*/, uint32_t slot) const {
    return {amount, amount * per_quantum_, slot * 0x9e3779b9U};
  }
  __device__ bool suits_tile(const Mark& mark) const {
    return (fabsf(mark.quanta) >= 2048) & (fabsf(mark.quanta) <= most_quanta_);
  }
  __device__ Cell start(int /*pixel*/) const { return 0; }
  __device__ void add(Cell* cell, const Mark& mark, float across = 1, float along = 1) const {
    // The product has 32 bits after the point. Converting is slow, and a footprint's rows and columns share these two.
    const int first = __float2int_rn(across * 0x1p24F), second = __float2int_rn(mark.quanta * 0x1p8F * along);
    atomicAdd(cell,
              static_cast<int>((int64_t{first} * second + mark.dither) >> 32));  // Even a zero, to spare a branch.
  }
  __device__ void add(int pixel, const Mark& mark, float share = 1) const {
    atomicAdd(sums_ + pixel, double{mark.amount} * share);
  }
  static __device__ Cell combined(Cell a, Cell b) { return a + b; }
  __device__ void flush(Cell cell, int pixel) const {
    if (cell != 0) atomicAdd(sums_ + pixel, cell * quantum());
  }

 private:
  __device__ double quantum() const { return 1 / double{per_quantum_}; }

  double* sums_;
  float most_quanta_;
  float per_quantum_;
};

// Sums whose terms span many decades, each of which matters: parts of kernels, and the two sums of a mean.
template <int planes>
class FloatSum {
 public:
  struct Cell {
    float plane[planes];
  };
  static constexpr bool is_sum = true;
  struct Mark {
    float term[planes];  // In the order of plane_of().
  };

  __device__ FloatSum(const Canvas& canvas, const Piece& /*piece*/) : canvas_(canvas) {}

  __device__ Mark mark(float amount, float value, float /*depth*/, uint32_t /*slot*/) const {
    Mark mark;
    for (int i = 0; i < planes; ++i) mark.term[i] = plane_of(i) == planes - 1 ? amount : amount * value;
    return mark;
  }
  __device__ bool suits_tile(const Mark& /*mark*/) const { return true; }
  __device__ Cell start(int /*pixel*/) const { return {}; }
  __device__ void add(Cell* cell, const Mark& mark, float across = 1, float along = 1) const {
    if (across * along == 0) return;
    for (int i = 0; i < planes; ++i) atomicAdd(cell->plane + plane_of(i), mark.term[i] * (across * along));
  }
  __device__ void add(int pixel, const Mark& mark, float share = 1) const {
    for (int i = 0; i < planes; ++i) atomicAdd(canvas_.sums(plane_of(i)) + pixel, double{mark.term[i]} * share);
  }
  static __device__ Cell combined(Cell a, Cell b) {
    for (int i = 0; i < planes; ++i) a.plane[i] += b.plane[i];
    return a;
  }
  __device__ void flush(Cell cell, int pixel) const {
    if (cell.plane[0] == 0 && cell.plane[planes - 1] == 0) return;
    for (int i = 0; i < planes; ++i) atomicAdd(canvas_.sums(i) + pixel, double{cell.plane[i]});
  }

 private:
  // The halves of a warp take two planes in opposite orders, or they would use only every other bank at a time.
  static __device__ int plane_of(int term) { return term ^ static_cast<int>(threadIdx.x / 16 % planes); }

  const Canvas& canvas_;
};

// The three sums of a spread. They are doubles in the tile too, since the variance is a small difference of them.
class SpreadSum {
 public:
  static constexpr int planes = 3;
  struct Cell {
    double plane[planes];
  };
  static constexpr bool is_sum = true;
  struct Mark {
    float amount, value;
  };

  __device__ SpreadSum(const Canvas& canvas, const Piece& /*piece*/) : canvas_(canvas) {}

  __device__ Mark mark(float amount, float value, float /*depth*/, uint32_t /*slot*/) const { return {amount, value}; }
  __device__ bool suits_tile(const Mark& /*mark*/) const { return true; }
  __device__ Cell start(int /*pixel*/) const { return {}; }
  __device__ void add(Cell* cell, const Mark& mark, float across = 1, float along = 1) const {
    if (across * along != 0) add_terms(cell->plane, 1, mark, across * along);
  }
  __device__ void add(int pixel, const Mark& mark, float share = 1) const {
    add_terms(canvas_.sums(0) + pixel, canvas_.cells, mark, share);
  }
  static __device__ Cell combined(Cell a, Cell b) {
    for (int i = 0; i < planes; ++i) a.plane[i] += b.plane[i];
    return a;
  }
  __device__ void flush(Cell cell, int pixel) const {
    if (cell.plane[0] == 0 && cell.plane[planes - 1] == 0) return;
    for (int i = 0; i < planes; ++i) atomicAdd(canvas_.sums(i) + pixel, cell.plane[i]);
  }

 private:
  static __device__ void add_terms(double* first, size_t stride, const Mark& mark, float share) {
    double term = double{mark.amount} * share;
#pragma unroll 1  // A footprint repeats this up to 64 times, which makes enough code.
    for (int i = planes - 1; i >= 0; --i, term *= mark.value) atomicAdd(first + i * stride, term);
  }

  const Canvas& canvas_;
};

// Merge::max with 32-bit keys, and Merge::nearest with 64. Most particles lose, so each reads its pixel before it tries
// an atomic.
template <class Key>
class LargestKey {
 public:
  using Cell = Key;
  static constexpr bool is_sum = false;
  using Mark = Key;

  __device__ LargestKey(const Canvas& canvas, const Piece& /*piece*/) : keys_(static_cast<Key*>(canvas.memory)) {}

  __device__ Mark mark(float /*amount*/, float value, float depth, uint32_t /*slot*/) const {
    return sizeof(Key) == 4 ? key_of(value) : key_of(depth, value);
  }
  __device__ bool suits_tile(Mark /*mark*/) const { return true; }
  __device__ Cell start(int pixel) const { return __ldcg(keys_ + pixel); }
  __device__ void add(Cell* cell, Mark mark) const {
    if (mark > *static_cast<volatile Cell*>(cell)) atomicMax(cell, mark);
  }
  __device__ void add(int pixel, Mark mark) const {
    if (mark > start(pixel)) atomicMax(keys_ + pixel, mark);
  }
  static __device__ Cell combined(Cell a, Cell b) { return a > b ? a : b; }
  __device__ void flush(Cell cell, int pixel) const { add(pixel, cell); }

 private:
  Key* keys_;
};

using Maximum = LargestKey<unsigned>;
using Nearest = LargestKey<unsigned long long>;

}  // namespace hubble::cuda
