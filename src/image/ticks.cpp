#include "image/ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "image/typeset.hpp"

namespace hubble {
namespace {

constexpr double slack = 1e-9;  // Keeps a tick that rounding has put just past an end.

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value) + slack)); }

std::string power_of_ten(double value) { return (value < 0 ? "−10" : "10") + superscript(decade_of(std::abs(value))); }

// The ticks of one axis, which takes a label only where there is room for it.
class Axis {
 public:
  Axis(const Stretch& stretch, double ems, Direction direction, double factor)
      : stretch_(stretch), ems_(ems), direction_(direction), factor_(factor) {}

  double low() const { return stretch_.value(0) * factor_; }
  double high() const { return stretch_.value(1) * factor_; }
  bool spans(double value) const {
    return value >= low() - slack * std::abs(low()) && value <= high() + slack * std::abs(high());
  }
  size_t labels() const {
    return std::ranges::count_if(ticks, [](const Tick& tick) { return !tick.label.empty(); });
  }

  // False if the value lies on the axis but finds no room.
  bool add(double value, std::string label = {}) {
    if (!spans(value)) return true;
    Tick tick{value, stretch_.level(value / factor_), std::move(label)};
    const auto is_near = [&](const Tick& other) {
      return std::abs(other.level - tick.level) * ems_ < gap(tick, other);
    };
    if (std::ranges::any_of(ticks, is_near)) return false;
    ticks.push_back(std::move(tick));
    return true;
  }

  std::vector<Tick> ticks;

 private:
  double gap(const Tick& a, const Tick& b) const {
    if (a.label.empty() || b.label.empty()) return 0.1;
    return direction_ == Direction::vertical ? 2.4 : (text_width(a.label, 1) + text_width(b.label, 1)) / 2 + 1.1;
  }

  const Stretch& stretch_;
  double ems_;
  Direction direction_;
  double factor_;
};

// Multiples of the finest round step whose labels all fit.
std::vector<Tick> even_ticks(const Axis& empty) {
  const double span = empty.high() - empty.low();
  if (!(span > slack * std::abs(empty.high()))) return {{empty.high(), 0.5, format_number(empty.high(), 4)}};
  for (double step = round_below(span / 3.5);; step = round_below(2.6 * step)) {
    Axis axis = empty;
    const double first = std::floor(axis.low() / step);
    const int count = static_cast<int>(span / step) + 2;
    bool fits = true;
    for (int i = 0; i <= count; ++i) fits &= axis.add((first + i) * step, format_number((first + i) * step));
    if (!fits) continue;
    const int parts = std::lround(step / std::pow(10, decade_of(step))) == 2 ? 4 : 5;
    for (int i = 0; i <= count * parts; ++i) axis.add((first + 1.0 * i / parts) * step);
    return axis.ticks;
  }
}

// Every decade, or every second or third, and so on.
std::vector<Tick> decade_ticks(const Axis& empty) {
  const int first = decade_of(empty.low()), last = decade_of(empty.high());
  for (int stride = 1;; ++stride) {
    Axis axis = empty;
    bool fits = true;
    for (int decade = first; decade <= last; ++decade) {
      if (decade % stride == 0) fits &= axis.add(std::pow(10, decade), power_of_ten(std::pow(10, decade)));
    }
    if (!fits) continue;
    const int most_digit = stride == 1 && last - first <= 8 ? 9 : 1;
    for (int decade = first; decade <= last; ++decade) {
      for (int digit = 1; digit <= most_digit; ++digit) axis.add(digit * std::pow(10, decade));
    }
    return axis.ticks;
  }
}

// For uneven scales: the roundest numbers first, wherever they fit.
std::vector<Tick> roundest_ticks(Axis axis, double smallest) {
  const double reach = std::max(std::abs(axis.low()), std::abs(axis.high()));
  axis.add(0, "0");
  if (!(reach > 0)) return axis.ticks;
  for (const int digit : {1, 3, 2, 5}) {
    for (int decade = decade_of(reach); decade >= decade_of(std::max(smallest, reach * 1e-12)); --decade) {
      const double value = digit * std::pow(10, decade);
      Axis both = axis;  // A value and its negative come together or not at all.
      if (both.add(value, format_number(value)) && both.add(-value, format_number(-value))) axis.ticks = both.ticks;
    }
    if (axis.labels() >= 4) break;
  }
  return axis.ticks;
}

}  // namespace

std::vector<Tick> choose_ticks(const Stretch& stretch, double ems, Direction direction, double factor) {
  Axis axis(stretch, ems, direction, factor);
  const auto adopt = [&](std::vector<Tick> ticks, size_t fewest) {
    Axis trial = axis;
    trial.ticks = std::move(ticks);
    if (trial.labels() >= fewest) axis.ticks = trial.ticks;
    return trial.labels() >= fewest;
  };
  const bool is_wide = axis.low() <= 0 || axis.high() > 5 * axis.low();
  const double smallest = stretch.scale == Scale::asinh ? stretch.knee() * factor : std::max(axis.low(), 0.0);
  const bool found = (stretch.scale == Scale::log && adopt(decade_ticks(axis), 2)) ||
                     (stretch.scale != Scale::linear && is_wide && adopt(roundest_ticks(axis, smallest), 2)) ||
                     adopt(even_ticks(axis), 2);
  if (!found) {
    for (const double end : {axis.high(), axis.low()}) axis.add(end, format_number(end, 3));
  }
  std::ranges::sort(axis.ticks, {}, &Tick::level);
  return axis.ticks;
}

// Where a scale crowds the faint ones together, only some get their number.
std::vector<Tick> choose_ticks(const Stretch& stretch, double ems, Direction direction, MagnitudeScale scale) {
  Axis axis(stretch, ems, direction, 1);
  if (!(axis.high() > 0)) return {};
  const Range range = scale.magnitudes({axis.low(), axis.high()});
  const Stretch even{Scale::linear, range, {}};
  std::vector<Tick> round = even_ticks(Axis(even, ems, direction, 1));
  std::ranges::stable_partition(round, [](const Tick& tick) { return !tick.label.empty(); });
  for (const Tick& tick : round) {
    if (!axis.add(scale.light(tick.value), tick.label)) axis.add(scale.light(tick.value));
  }
  std::ranges::sort(axis.ticks, {}, &Tick::level);
  return axis.ticks;
}

std::string format_number(double value, int significant_digits) {
  if (value == 0) return "0";
  if (!std::isfinite(value)) return fmt::format("{}", value);
  const std::string sign = value < 0 ? "−" : "";
  const std::string scientific = fmt::format("{:.{}e}", std::abs(value), significant_digits - 1);
  const size_t mark = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(mark + 1));
  if (exponent >= -3 && exponent <= 3) {
    return sign + fmt::format("{:.{}g}", std::abs(value), std::max(significant_digits, exponent + 1));
  }
  std::string mantissa = scientific.substr(0, scientific.find_last_not_of('0', mark - 1) + 1);
  if (mantissa.ends_with('.')) mantissa.pop_back();
  return sign + (mantissa == "1" ? "" : mantissa + "×") + "10" + superscript(exponent);
}

double round_below(double limit) {
  const double power = std::pow(10, decade_of(limit));
  const double digit = limit / power + slack;
  return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

}  // namespace hubble
