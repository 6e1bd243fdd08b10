#pragma once

#include <cstddef>
#include <vector>

#include <span>
#include "dataset/column.hpp"

namespace hubble {

struct Interval {
  double low = 0;
  double high = 0;
};

// A number for each particle that kernels work out as they go: a constant plus multiples of a few columns. A stored
// quantity is one column, the line-of-sight velocity three, and a position between two outputs four.
class Field {
 public:
  static constexpr size_t most_terms = 6;
  struct Term {
    ColumnPtr column;  // Never a constant one.
    double factor = 1;

    bool operator==(const Term&) const = default;
  };

  Field() = default;
  explicit Field(double constant) : offset_(constant) {}
  explicit Field(const ColumnPtr& column) { add(column, 1); }

  bool operator==(const Field& other) const;  // It has the same columns, not only equal ones.

  Field& add(const ColumnPtr& column, double factor);
  Field& add(const Field& other, double factor);

  double offset() const { return offset_; }
  const std::vector<Term>& terms() const { return terms_; }
  bool is_constant() const { return terms_.empty(); }
  bool is_column() const {  // Of floats, as they are.
    return terms_.size() == 1 && terms_[0].factor == 1 && offset_ == 0 && !terms_[0].column->is_wide();
  }

  double operator[](size_t slot) const {
    double value = offset_;
    for (const Term& term : terms_) value += term.factor * (*term.column)[slot];
    return value;
  }
  void read(size_t first, std::span<double> values) const;       // Those of the slots from `first` on.
  void add_terms(size_t first, std::span<double> values) const;  // Adds them, without the offset.
  Interval bounds(size_t cell) const;                            // Encloses the cell's values.
  bool has_nan(size_t cell) const;
  double sum(size_t cell, size_t count) const;  // Over the cell's `count` particles.
  Magnitudes magnitudes() const;                // Terms that cancel may leave less than the least.

  // The field over 2 to the power of the exponent, with columns and factors that floats hold. Values that are still too
  // large or too small for floats are saturated(). For ordinary numbers and the exponent 0 it is the field itself.
  Field for_kernels(int exponent) const;

 private:
  double offset_ = 0;
  std::vector<Term> terms_;
};

}  // namespace hubble
