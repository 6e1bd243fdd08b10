#include "image/scale.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble {

const std::vector<std::string>& scale_names() {
  static const std::vector<std::string> names{"log", "linear", "asinh", "tipsy", "equalize"};
  return names;
}

std::string_view name_of(Scale scale) { return scale_names().at(static_cast<size_t>(scale)); }

Scale find_scale(std::string_view name) {
  const auto found = std::ranges::find(scale_names(), name);
  if (found == scale_names().end()) {
    throw usage_error("there is no scale \"{}\"; choose from {}", name, join(scale_names()));
  }
  return static_cast<Scale>(found - scale_names().begin());
}

void check_range(Scale scale, Range range) {
  if (!std::isfinite(range.low) || !std::isfinite(range.high) || range.low >= range.high) {
    throw usage_error("range {},{}: give two finite numbers, the lower first", range.low, range.high);
  }
  if (scale == Scale::log && range.low <= 0) {
    throw usage_error("range {},{}: a log scale needs positive values, not their logarithms; or use scale linear",
                      range.low, range.high);
  }
}

double Stretch::knee() const {
  return own_knee > 0 ? own_knee : std::max(std::abs(range.low), std::abs(range.high)) / 100;
}

double Stretch::warp(double value) const {
  switch (scale) {
    case Scale::log: return std::log2(std::max(value, 0.0));
    case Scale::linear: return value;
    case Scale::asinh: return std::asinh(value / knee());
    case Scale::tipsy: return std::log10(std::max(value, 0.0) + 1);
    case Scale::equalize: return static_cast<double>(std::ranges::upper_bound(sorted, value) - sorted.begin());
  }
  return value;
}

Stretch::Line Stretch::line() const {
  if (scale == Scale::tipsy) return {tipsy_gain, 0};
  if (scale == Scale::equalize) return {1 / std::max(1.0, static_cast<double>(sorted.size())), 0};
  const double gain = 1 / (warp(range.high) - warp(range.low));
  return {gain, -warp(range.low) * gain};
}

double Stretch::level(double value) const {
  const auto [gain, offset] = line();
  const double unclamped = warp(value) * gain + offset;
  return unclamped > 0 && !std::isnan(value) ? std::min(unclamped, 1.0) : 0;
}

double Stretch::value(double level) const {
  const auto [gain, offset] = line();
  const double warped = (level - offset) / gain;
  switch (scale) {
    case Scale::log: return std::exp2(warped);
    case Scale::linear: return warped;
    case Scale::asinh: return knee() * std::sinh(warped);
    case Scale::tipsy: return std::pow(10.0, warped) - 1;
    case Scale::equalize:
      if (sorted.empty()) return std::lerp(range.low, range.high, level);
      return sorted[std::clamp<long>(std::lround(warped), 1, std::ssize(sorted)) - 1];
  }
  return warped;
}

}  // namespace hubble
