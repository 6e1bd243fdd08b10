#pragma once

#include <limits>

namespace hubble::space {

// One axis of a space. Along a periodic one, folded coordinates lie in a window of one period. An open one has an
// infinite side. Its functions are constexpr so that a GPU can call them.
struct Axis {
  static constexpr double open = std::numeric_limits<double>::infinity();

  double start = 0;  // Of the window.
  double side = open;

  constexpr bool is_periodic() const { return side < open; }

  constexpr double fold(double at) const {
    const double within = at - start;
    if (!is_periodic() || (within >= 0 && within <= side)) return at;
    return __builtin_fma(-side, __builtin_floor(within / side), at);  // It rounds once, on every processor.
  }

  // Whether anything within `reach` of the interval is nearer by way of a periodic edge.
  constexpr bool wraps(double low, double high, double reach) const {
    return is_periodic() && (low - start < reach || high - start + reach > side);
  }
};

}  // namespace hubble::space
