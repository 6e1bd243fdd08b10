// From doubles to floats, without losing sight of what does not fit.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace hubble {

inline constexpr double least_float = std::numeric_limits<float>::min();  // The least that has all 24 bits.
inline constexpr double largest_float = std::numeric_limits<float>::max();

// The nearest float, except that only 0 becomes 0. So a number that is too small shows as a subnormal float, just as
// one that is too large shows as infinity.
inline float narrowed(double value) {
  const auto rounded = static_cast<float>(value);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(rounded) | (rounded == 0 && value != 0 ? 1U : 0U));
}

// The same, except that a number that is too large becomes the largest float. It keeps the order of all numbers.
inline float saturated(double value) { return narrowed(std::clamp(value, -largest_float, largest_float)); }

// Whether a float holds the number to 24 bits, or exactly.
inline bool fits_float(double value) {
  const double size = std::abs(value);
  if (size >= least_float) return size <= largest_float || std::isinf(size);
  return std::isnan(size) || std::trunc(size * 0x1p149) == size * 0x1p149;
}

// The number rounded to the 24 bits of a float, whatever its exponent.
inline double with_float_digits(double value) {
  if (!std::isfinite(value)) return value;
  int exponent = 0;
  const double digits = std::nearbyint(std::frexp(value, &exponent) * 0x1p24);
  const double rounded = std::ldexp(digits, exponent - 24);
  return std::isinf(rounded) ? std::ldexp(digits - std::copysign(1.0, digits), exponent - 24) : rounded;
}

}  // namespace hubble
