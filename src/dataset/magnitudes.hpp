#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry.hpp"
#include "core/narrow.hpp"

namespace hubble {

// The least and the largest size among some numbers. Zeros and NaNs are left out.
struct Magnitudes {
  double least = infinity;
  double most = 0;

  bool operator==(const Magnitudes&) const = default;
  bool empty() const { return most == 0; }
  void include(Magnitudes other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
  void include(double value) {
    if (value != 0 && std::isfinite(value)) include({std::abs(value), std::abs(value)});
  }

  // Whether floats hold all the numbers, once they are divided by 2 to the power of the exponent.
  bool fit_floats(int exponent = 0) const {
    return empty() || (std::ldexp(least, -exponent) >= least_float && std::ldexp(most, -exponent) <= largest_float);
  }

  // An exponent that brings the numbers near 1. It is round where it can be, so that the ranks and the outputs of a
  // series mostly choose the same one.
  int middle_exponent() const {
    if (empty()) return 0;
    const int middle = (std::ilogb(least) + std::ilogb(most)) / 2;
    return fit_floats(round_exponent(middle)) ? round_exponent(middle) : middle;
  }

  static int round_exponent(int exponent) {
    return std::clamp(32 * static_cast<int>(std::lround(exponent / 32.0)), -992, 992);
  }
};

}  // namespace hubble
