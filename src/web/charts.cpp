#include "web/charts.hpp"

#include <algorithm>
#include <cmath>

#include "image/ticks.hpp"

namespace hubble::web {
namespace {

Json describe_ticks(const std::vector<Tick>& all) {
  Json ticks = Json::array();
  for (const Tick& tick : all) {
    if (!tick.label.empty()) ticks.push_back({std::round(1e3 * tick.level) / 1e3, tick.label});
  }
  return ticks;
}

}  // namespace

Json describe_plot(const Plot& plot) {
  const auto axis_for = [](std::vector<double> values, bool is_log) {
    std::erase_if(values, [&](double value) { return !std::isfinite(value) || (is_log && value <= 0); });
    Range range = values.empty() ? Range{1, 10} : Range{std::ranges::min(values), std::ranges::max(values)};
    if (range.low == range.high)
      range = is_log ? Range{range.low / 2, range.low * 2} : Range{range.low - 1, range.low + 1};
    return Stretch{is_log ? Scale::log : Scale::linear, range, {}};
  };
  std::vector<double> all_x = plot.x, all_y;
  for (const Plot::Curve& curve : plot.curves) {
    all_x.insert(all_x.end(), curve.x.begin(), curve.x.end());
    all_y.insert(all_y.end(), curve.y.begin(), curve.y.end());
  }
  const Stretch x = axis_for(all_x, plot.log_x), y = axis_for(all_y, plot.log_y);
  const auto describe_curve = [&](const Plot::Curve& curve) -> Json {
    Json points = Json::array();
    const std::vector<double>& places = plot.x_of(curve);
    for (size_t i = 0; i < std::min(curve.y.size(), places.size()); ++i) {
      if (std::isfinite(x.warp(places[i]) + y.warp(curve.y[i])))
        points.push_back({x.level(places[i]), y.level(curve.y[i])});
    }
    return {{"name", curve.name}, {"color", css(curve.color)}, {"points", points}};
  };
  return {{"title", plot.title},
          {"is_renewal", plot.is_renewal},
          {"x_label", plot.x_label},
          {"y_label", plot.y_label},
          {"x_ticks", describe_ticks(choose_ticks(x, 22, Direction::horizontal))},
          {"y_ticks", describe_ticks(choose_ticks(y, 14, Direction::vertical))},
          {"curves", list_of(plot.curves, describe_curve)},
          {"further", list_of(plot.further, describe_plot)}};
}

Json describe_histogram(const FrameLayer& layer) {
  const auto [axis, counts] = layer.histogram(72);
  ColorBar bar = layer.bar();
  bar.coloring.stretch = axis;
  return {{"scale", name_of(layer.magnitudes ? Scale::linear : axis.scale)},
          {"label", bar.label},
          {"axis", {layer.shown_value(axis.range.low), layer.shown_value(axis.range.high)}},
          {"knee", axis.knee()},
          {"ticks", describe_ticks(ticks_of(bar, 24, Direction::horizontal))},
          {"counts", list_of(counts, [](float count) { return static_cast<int>(count); })}};
}

}  // namespace hubble::web
