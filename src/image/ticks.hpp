// Round numbers along an axis or a colour bar.
#pragma once

#include <string>
#include <vector>

#include "image/scale.hpp"
#include "image/surface_brightness.hpp"

namespace hubble {

struct Tick {
  double value = 0;
  double level = 0;
  std::string label;  // Empty for a minor tick.
};

enum class Direction { horizontal, vertical };

// For an axis that is `ems` long in the labels' type. No two labels touch. The ticks are round numbers in a unit
// that makes the values `factor` times as large.
std::vector<Tick> choose_ticks(const Stretch& stretch, double ems, Direction direction, double factor = 1);
// The same for a stretch of light, at round magnitudes.
std::vector<Tick> choose_ticks(const Stretch& stretch, double ems, Direction direction, MagnitudeScale scale);

// "250", "−0.5", "10⁶" or "2.5×10⁻⁷", without trailing zeros.
std::string format_number(double value, int significant_digits = 9);

// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
double round_below(double limit);

}  // namespace hubble
