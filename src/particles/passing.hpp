#pragma once

#include "particles/chosen.hpp"

namespace hubble {

enum class Passing { none, some, all };

// How many of a cell's particles pass a cut, as far as its bounds tell.
inline Passing passing(const Window& window, size_t cell) {
  const Interval exact = window.field.bounds(cell);
  const auto low = static_cast<float>(exact.low), high = static_cast<float>(exact.high);
  const bool within = low >= window.low && high <= window.high, apart = high < window.low || low > window.high;
  if (window.outside ? within : apart) return Passing::none;
  return (window.outside ? apart : within) && !window.field.has_nan(cell) ? Passing::all : Passing::some;
}

}  // namespace hubble
