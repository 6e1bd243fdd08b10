#pragma once

#include <cstddef>

#include "dataset/field.hpp"
#include "dataset/selection.hpp"

namespace hubble {

// A cut, ready to apply: low <= field <= high, or the opposite. NaN passes neither. All three are in a unit that
// floats hold, which is not always the file's.
struct RangeFilter {
  Field field;
  float low = 0;
  float high = 0;
  bool outside = false;

  bool passes(size_t slot) const {
    const auto value = static_cast<float>(field[slot]);
    return outside ? value < low || value > high : value >= low && value <= high;
  }
};

RangeFilter filter_of(Field field, Comparison comparison, double value);

enum class Passing { none, some, all };

// How many of a cell's particles pass a cut, as far as its bounds tell.
inline Passing passing(const RangeFilter& filter, size_t cell) {
  const Interval exact = filter.field.bounds(cell);
  const auto low = static_cast<float>(exact.low), high = static_cast<float>(exact.high);
  const bool within = low >= filter.low && high <= filter.high, apart = high < filter.low || low > filter.high;
  if (filter.outside ? within : apart) return Passing::none;
  return (filter.outside ? apart : within) && !filter.field.has_nan(cell) ? Passing::all : Passing::some;
}

}  // namespace hubble
