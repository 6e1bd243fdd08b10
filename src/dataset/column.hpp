#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "dataset/magnitudes.hpp"
#include "space/cell.hpp"

namespace hubble {

// A column within one cell. NaNs are left out.
struct Summary {
  double low = 0;
  double high = 0;
  double sum = 0;
  bool has_nan = false;
};

class Column;
using ColumnPtr = std::shared_ptr<const Column>;

// One float a particle, in the order of a group's cells. It never changes, so a GPU may keep a copy.
// Numbers that are too large or too small for floats are kept divided by a power of two, which their Field undoes.
// Only a column that spans more decades than floats do is *wide*, and keeps doubles in their place.
class Column {
 public:
  Column(Buffer<float> values, std::span<const Cell> cells);  // Keeps one value if all are equal.
  Column(Buffer<double> values, std::span<const Cell> cells);

  bool is_wide() const { return !doubles_.empty(); }
  bool is_constant() const { return values_.empty() && !is_wide(); }
  float constant() const { return constant_; }
  std::span<const float> values() const { return values_.span(); }  // Empty if constant or wide.
  double operator[](size_t slot) const {
    return !values_.empty() ? values_[slot] : is_wide() ? doubles_[slot] : constant_;
  }
  const Summary& summary(size_t cell) const { return summaries_[cell]; }
  Magnitudes magnitudes() const { return magnitudes_; }  // A subnormal float counts as the least normal one.

  // The values times 2 to the power of the exponent, as saturated() floats. The last few such copies are kept, so
  // that a frame does not make them again.
  ColumnPtr shifted(int exponent) const;

 private:
  template <class T>
  void summarize_cells(const T* values);

  Buffer<float> values_;
  Buffer<double> doubles_;
  float constant_ = 0;
  std::vector<Cell> cells_;
  std::vector<Summary> summaries_;
  Magnitudes magnitudes_;
  mutable std::mutex mutex_;
  mutable std::vector<std::pair<int, ColumnPtr>> copies_;
};

}  // namespace hubble
