// The CPU's routes for large algebras, which take one row at a time.
#pragma once

#include "ga/bulk/cpu/small.hpp"

namespace hubble::ga::cpu {

template <class T>
class RowByRow : public Multiplier<T> {
 public:
  void multiply(const T* a, const T* b, T* c, size_t rows) final {
    scratch_.prepare();
    const auto run = [&](size_t begin, size_t end, int thread, int threads) {
      for (size_t i = begin * size_; i < end * size_; i += size_)
        multiply_row(a + i, b + i, c + i, scratch_.of(thread), threads);
    };
    // Threads share a row only where it is long enough to pay for waking them, or too long to have one each.
    if (size_ >= 1 << 18 || (size_ >= 1 << 15 && rows < static_cast<size_t>(thread_count())))
      return run(0, rows, 0, thread_count());
    parallel_ranges(rows, std::max<size_t>(1, 4096 / size_),
                    [&](size_t begin, size_t end, int thread) { run(begin, end, thread, 1); });
  }

 protected:
  RowByRow(int dimensions, size_t scratch_size) : size_(size_t{1} << dimensions), scratch_(scratch_size) {}
  virtual void multiply_row(const T* a, const T* b, T* c, T* scratch, int threads) const = 0;

 private:
  size_t size_;
  Scratch<T> scratch_;
};

// The four lowest vectors stay in the lanes while the pairs of the others are summed.
template <class T>
class BySigns final : public RowByRow<T> {
 public:
  explicit BySigns(const Diagonal& diagonal)
      : RowByRow<T>(diagonal.dimensions(), 3 * padded(diagonal)),
        stride_(padded(diagonal)),
        positions_(grade_positions(diagonal.dimensions())),
        squares_(diagonal.blade_squares<T>()),
        pairs_(diagonal.pairs(squares_.data())) {
    for (const Blade c : BladesOf{pairs_.all & 15}) {
      std::vector<LowPair>& pairs = low_pairs_.emplace_back();
      for (const Blade chosen : BladesOf{pairs_.free(c) & 15}) {
        const Blade b = pairs_.fixed(c) | chosen;
        pairs.push_back({16 * b + (b ^ c), pairs_.weight(b ^ c, b)});
      }
    }
  }

 private:
  struct LowPair {
    uint32_t sum;
    T weight;
  };

  static size_t padded(const Diagonal& diagonal) { return size_t{1} << std::max(4, diagonal.dimensions()); }

  void multiply_row(const T* a, const T* b, T* c, T* scratch, int threads) const override {
    T* const right[2] = {scratch + stride_, scratch + 2 * stride_};
    for (Blade blade = 0; blade < positions_.size(); ++blade) {
      constexpr uint32_t odd_low_blades = 0x6996;
      const T value = b[positions_[blade]];
      scratch[blade] = a[positions_[blade]];
      right[0][blade] = value;
      right[1][blade] = (odd_low_blades >> (blade & 15) & 1) != 0 ? -value : value;
    }
    const auto block = [&](size_t index, int /*thread*/) {
      T sums[16 * 16];
      simd_.block_sums(pairs_, 16 * index, scratch, right, sums);
      for (size_t low = 0; low < low_pairs_.size(); ++low) {
        T total = 0;
        for (const LowPair pair : low_pairs_[low]) total += pair.weight * sums[pair.sum];
        c[positions_[16 * index + low]] = total;
      }
    };
    parallel_for(stride_ / 16, std::cref(block), threads);
  }

  Simd<T> simd_ = simd<T>();
  size_t stride_;
  std::vector<uint32_t> positions_;
  std::vector<T> squares_;
  Pairs<T> pairs_;
  std::vector<std::vector<LowPair>> low_pairs_;  // For each blade of the lowest vectors.
};

template <class T>
class ByMatrices final : public RowByRow<T> {
 public:
  explicit ByMatrices(const Matrices& matrices)
      : RowByRow<T>(matrices.dimensions(), 6 * matrices.side() * column_stride(matrices.side())
                                               << matrices.split().dimensions()),
        side_(matrices.side()),
        stride_(column_stride(side_)),
        slots_(matrices.slots<T>(Matrices::Order::z_then_x)),
        squares_(matrices.split().blade_squares<T>()),
        pairs_(matrices.split().pairs(squares_.data())) {
    for (const Slot<T> slot : slots_) inverses_.push_back(1 / (slot.factor * side_));
  }

 private:
  // The parts of a, then those of b and of c.
  Planes<T> planes(T* scratch, size_t matrix, size_t column = 0) const {
    T* real = scratch + (2 * matrix * side_ + column) * stride_;
    return {real, real + side_ * stride_};
  }

  void to_matrix(const T* row, size_t part, Planes<T> matrix) const {
    std::fill_n(matrix.real, 2 * side_ * stride_, 0);
    const Slot<T>* slot = &slots_[part * side_ * side_];
    for (size_t z = 0; z < side_; ++z) {
      for (size_t x = 0; x < side_; ++x, ++slot)
        matrix.real[(slot->imaginary * side_ + z) * stride_ + x] = slot->factor * row[slot->position];
    }
    for (T* plane : {matrix.real, matrix.imaginary}) {
      simd_.hadamard(plane, side_);
      simd_.twist(plane, side_);
    }
  }

  void from_matrix(Planes<T> matrix, size_t part, T* row) const {
    for (T* plane : {matrix.real, matrix.imaginary}) {
      simd_.twist(plane, side_);
      simd_.hadamard(plane, side_);
    }
    size_t i = part * side_ * side_;
    for (size_t z = 0; z < side_; ++z) {
      for (size_t x = 0; x < side_; ++x, ++i)
        row[slots_[i].position] = inverses_[i] * matrix.real[(slots_[i].imaginary * side_ + z) * stride_ + x];
    }
  }

  void multiply_row(const T* a, const T* b, T* c, T* scratch, int threads) const override {
    const size_t parts = squares_.size(), columns = std::min<size_t>(side_, 32), strips = side_ / columns;
    const auto there = [&](size_t matrix, int /*thread*/) {
      to_matrix(matrix < parts ? a : b, matrix % parts, planes(scratch, matrix));
    };
    const auto strip = [&](size_t index, int /*thread*/) {
      const Blade part = index / strips;
      const size_t column = index % strips * columns;
      const Planes<T> sum = planes(scratch, 2 * parts + part, column);
      for (T* plane : {sum.real, sum.imaginary}) std::fill_n(plane, columns * stride_, 0);
      for (const Blade right : BladesOf{pairs_.free(part)}) {
        simd_.add_product(pairs_.weight(right ^ part, right), planes(scratch, right ^ part),
                          planes(scratch, parts + right, column), sum, side_, columns);
      }
    };
    const auto back = [&](size_t part, int /*thread*/) { from_matrix(planes(scratch, 2 * parts + part), part, c); };
    parallel_for(2 * parts, std::cref(there), threads);
    parallel_for(parts * strips, std::cref(strip), threads);
    parallel_for(parts, std::cref(back), threads);
  }

  Simd<T> simd_ = simd<T>();
  size_t side_, stride_;
  std::vector<Slot<T>> slots_;
  std::vector<T> inverses_;  // Undo each slot's factor, and the transform's.
  std::vector<T> squares_;
  Pairs<T> pairs_;
};

}  // namespace hubble::ga::cpu
