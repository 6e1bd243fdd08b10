#include "session/phase.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "expression/formula.hpp"
#include "image/color_bar.hpp"
#include "image/ticks.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr double steps_an_axis = 12;  // Automatic limits are multiples of a round step, of which an axis has this many.

// Round limits that leave a little room on both sides, also for the digits that a column lacks.
Range round_range(ValueBounds values, Scale scale) {
  const bool is_log = scale == Scale::log;
  double low = is_log ? std::log10(values.least) : values.least, high = is_log ? std::log10(values.most) : values.most;
  const double size = std::max(std::abs(low), std::abs(high));
  const double room = low < high ? 0x1p-20 * (is_log ? 1 : size) : is_log || size == 0 ? 0.5 : size / 2;
  low -= low == 0 && high > 0 && !is_log ? 0 : room;
  high += room;
  const double step = round_below(high / steps_an_axis - low / steps_an_axis);
  low = std::floor(low / step) * step;
  high = std::ceil(high / step) * step;
  return is_log ? Range{tidy_limit(std::pow(10, low)), tidy_limit(std::pow(10, high))}
                : Range{tidy_limit(low), tidy_limit(high)};
}

// One axis of the diagram.
class Axis {
 public:
  Axis(const Settings& settings, const Facts& facts, size_t index)
      : settings_(settings),
        facts_(facts),
        index_(index),
        quantity_(resolve_quantity(settings.phase.quantities.at(index), settings, facts)),
        unit_(conversion(facts.units, quantity_.dimension, settings.style.units)) {}

  void check() const {
    if (quantity_.constant) throw usage_error("phase needs two quantities, and {} is a constant", quantity_.spoken);
    require_quantity(facts_.info(), families_on_show(settings_), quantity_.served);
    stretch({});
  }

  Stretch stretch(ValueBounds values) const {
    const std::optional<double> low = limit(0), high = limit(1);
    const bool is_positive = low.value_or(values.least) > 0 && high.value_or(1) > 0;
    const Scale scale = settings_.phase.scales.at(index_).value_or(is_positive ? Scale::log : Scale::linear);
    if (scale == Scale::log && std::min(low.value_or(1), high.value_or(1)) <= 0) {
      throw usage_error(
          "phase-range: the log axis of {} needs positive limits, not their logarithms; or use phase-scale linear",
          quantity_.spoken);
    }
    values = {std::max(values.least, low.value_or(-infinity)), std::min(values.most, high.value_or(infinity))};
    if (values.empty()) values.least = values.most = low.value_or(high.value_or(1));
    const Range round = round_range(values, scale), range{low.value_or(round.low), high.value_or(round.high)};
    if (!(range.low < range.high))
      throw usage_error("phase-range: the limits of {}, {} and {}, should rise", quantity_.spoken, range.low,
                        range.high);
    return {scale, range, {}};
  }

  // The formula works in doubles, so the floats that the kernels get are as exact for a narrow range of large numbers
  // as for any other.
  std::string place(int pixels) const {
    using namespace expression;
    const std::string& served = quantity_.served;
    const std::string value =
        is_expression(served) ? std::string(formula_in(served)) : term_of_stored(facts_.info(), served).formula;
    const bool is_log = chosen().scale == Scale::log;
    const auto warp = [&](double limit) { return is_log ? std::log10(limit) : limit; };
    const double low = chosen().range.low / factor(), high = chosen().range.high / factor();
    const double gain = pixels / (warp(high) - warp(low));
    if (!std::isnormal(gain))
      throw usage_error("double precision cannot divide the range of {} into pixels; change phase-range",
                        quantity_.spoken);
    const std::string warped = is_log ? formula_of(Operation::log10, {value}) : value;
    const std::string offset = formula_of(Operation::subtract, {warped, formula_of_number(warp(low))});
    const std::string inside = formula_of(Operation::multiply, {offset, formula_of_number(gain)});
    const std::string is_at_top = formula_of(Operation::equal, {value, formula_of_number(high)});
    const std::string name = name_of_expression(
        {.formula = formula_of(Operation::choose, {is_at_top, formula_of_number(pixels - 0.5), inside}),
         .label = fmt::format("{} on the {} axis", quantity_.spoken, "xy"[index_]),
         .is_of_gas = is_of_gas(served)});
    // Reading the file again takes long, and gains nothing unless the range is narrow for its distance from 0.
    const bool is_wide = high - low >= std::max(std::abs(low), std::abs(high)) / 4;
    return is_wide && !can_cancel(value) ? with_rounded_inputs(name) : name;
  }

  DiagramAxis described() const {
    const auto [low, high] = chosen().range;
    return {{quantity_.spoken, low, high, chosen().scale == Scale::log, unit_.fits_label},
            quantity_.dimension,
            {with_unit(quantity_.spoken, unit_.label), chosen()}};
  }

  double size_of_unit() const {
    const Units& units = facts_.units;
    const double physical = physical_factor(units, quantity_.dimension);
    if (settings_.style.units != UnitSystem::file || !units.cosmological || !std::isnormal(physical)) return 1;
    return physical / std::pow(units.expansion, quantity_.dimension.length);
  }

 private:
  double factor() const { return unit_.factor; }
  const Stretch& chosen() const { return settings_.phase.axes.value().at(index_); }

  // In the units shown.
  std::optional<double> limit(size_t end) const {
    const std::optional<PhaseLimit> typed =
        read_limit(settings_.phase.limits.at(2 * index_ + end), quantity_.dimension, settings_, facts_);
    return typed ? std::optional(typed->value) : std::nullopt;
  }

  const Settings& settings_;
  const Facts& facts_;
  size_t index_;
  ResolvedQuantity quantity_;
  Conversion unit_;
};

std::array<Axis, 2> axes_of(const Settings& settings, const Facts& facts) {
  return {Axis(settings, facts, 0), Axis(settings, facts, 1)};
}

}  // namespace

double tidy_limit(double value) { return parse_number(fmt::format("{:.13g}", value)).value_or(value); }

std::optional<PhaseLimit> read_limit(const std::string& text, const Dimension& dimension, const Settings& settings,
                                     const Facts& facts) {
  if (text.empty()) return std::nullopt;
  std::optional<double> value = parse_number(text);
  bool is_bare = true;
  if (!value) {
    Vocabulary vocabulary = vocabulary_of(settings, facts);
    is_bare = vocabulary.quantity(text).dimension == dimensions::number;
    value = vocabulary.quantity_in(text, dimension).constant;
    if (value && !is_bare) *value *= conversion(facts.units, dimension, settings.style.units).factor;
  }
  if (!value || !std::isfinite(*value))
    throw usage_error("the diagram's limit '{}' is not a finite number, or one with a unit such as 1e4K", text);
  return PhaseLimit{*value, is_bare};
}

std::array<double, 2> sizes_of_units(const Settings& settings, const Facts& facts) {
  const auto [x, y] = axes_of(settings, facts);
  return {x.size_of_unit(), y.size_of_unit()};
}

void check_phase(const Settings& settings, const Facts& facts) {
  if (!has_phase(settings)) return;
  for (const Axis& axis : axes_of(settings, facts)) axis.check();
}

bool has_open_axes(const PhaseChoice& phase) { return std::ranges::count(phase.limits, "") > 0; }

std::array<Stretch, 2> choose_axes(const Settings& settings, const Facts& facts, const PhaseSpread& spread) {
  const auto [x, y] = axes_of(settings, facts);
  return {x.stretch(spread[0]), y.stretch(spread[1])};
}

void hold_axes(PhaseChoice& phase) {
  for (size_t i = 0; phase.axes && i < phase.axes->size(); ++i) {
    const Stretch& axis = phase.axes->at(i);
    phase.scales.at(i) = axis.scale;
    phase.limits.at(2 * i) = fmt::format("{}", axis.range.low);
    phase.limits.at(2 * i + 1) = fmt::format("{}", axis.range.high);
  }
}

std::array<std::string, 2> places_of(const Settings& settings, const Facts& facts) {
  const auto [x, y] = axes_of(settings, facts);
  return {x.place(settings.size.width), y.place(settings.size.height)};
}

std::vector<DiagramAxis> diagram_axes_of(const Settings& settings, const Facts& facts) {
  const auto [x, y] = axes_of(settings, facts);
  return {x.described(), y.described()};
}

}  // namespace hubble
