// From a pixel's value to its level, a number in [0, 1] that a colormap turns into a colour.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hubble {

enum class Scale { log, linear, asinh, tipsy, equalize };

const std::vector<std::string>& scale_names();  // In the order of the enum.
std::string_view name_of(Scale scale);
Scale find_scale(std::string_view name);  // An unknown name is a usage error.

struct Range {
  double low = 0;
  double high = 1;

  bool operator==(const Range&) const = default;
};

// Throws a usage error unless low < high, both are finite, and low is positive for a log scale.
void check_range(Scale scale, Range range);

// A scale with all that it needs. Before it is clamped to [0, 1], the level of a value v is:
//   linear    (v - low) / (high - low)
//   log       the same on log2(v), and 0 unless v > 0
//   asinh     the same on asinh(v / knee())
//   tipsy     tipsy_gain * log10(v + 1), whatever the range, and 0 unless v > 0
//   equalize  the fraction of `sorted` that is at most v
struct Stretch {
  static constexpr double tipsy_gain = 6600.0 / 32768;

  Scale scale = Scale::log;
  Range range{1, 10};
  std::vector<double> sorted;  // For equalize alone.
  double own_knee = 0;         // For asinh alone. It is at least 10⁻¹⁸ of the range's largest size.

  double knee() const;  // A hundredth of the range's largest size, unless it has its own.

  // The scale's function of a value: log2(v) for log, log10(v + 1) for tipsy, and so on.
  double warp(double value) const;
  // Level = warp(v) * gain + offset, on every scale.
  struct Line {
    double gain = 1;
    double offset = 0;
  };
  Line line() const;

  double level(double value) const;  // Clamped.
  double value(double level) const;  // The inverse.
  bool operator==(const Stretch&) const = default;
};

}  // namespace hubble
