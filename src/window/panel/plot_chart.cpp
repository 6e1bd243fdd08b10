#include <fmt/core.h>

#include <algorithm>

#include "image/ticks.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/charts.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

// Maps values to pixels, from `start` to `end`.
struct Axis {
  bool log = false;
  float start = 0;
  float end = 0;
  double low = infinity;  // After the logarithm, as is `high`.
  double high = -infinity;

  double warp(double value) const { return log ? std::log10(value) : value; }
  bool shows(double value) const { return std::isfinite(warp(value)); }
  float pixel(double value) const {
    return start + (end - start) * static_cast<float>((warp(value) - low) / (high - low));
  }

  void include(const std::vector<double>& values) {
    for (const double value : values) {
      if (!shows(value)) continue;
      low = std::min(low, warp(value));
      high = std::max(high, warp(value));
    }
  }
  void pad() {
    const double margin = high > low ? 0.04 * (high - low) : 0.5 * std::max(std::abs(low), 1.0);
    low -= margin;
    high += margin;
  }

  std::vector<Tick> ticks(Direction direction) const {
    const Stretch stretch =
        log ? Stretch{Scale::log, {std::pow(10, low), std::pow(10, high)}} : Stretch{Scale::linear, {low, high}};
    std::vector<Tick> found = choose_ticks(stretch, std::abs(end - start) / ems(1), direction);
    std::erase_if(found, [](const Tick& tick) { return tick.label.empty(); });
    return found;
  }
};

void draw_grid(ImDrawList& list, const Axis& x, const Axis& y) {
  for (const Tick& tick : x.ticks(Direction::horizontal)) {
    const float at = std::round(x.pixel(tick.value));
    list.AddLine({at, y.start}, {at, y.end}, packed(theme::control));
    text_at({at, y.start + ems(0.2)}, tick.label, theme::faint, 0.5);
  }
  for (const Tick& tick : y.ticks(Direction::vertical)) {
    const float at = std::round(y.pixel(tick.value));
    list.AddLine({x.start, at}, {x.end, at}, packed(theme::control));
    text_at({x.start - ems(0.3), at - ems(0.5)}, tick.label, theme::faint, 1);
  }
}

void draw_curve(ImDrawList& list, const Plot& plot, size_t index, const Axis& x, const Axis& y) {
  const Plot::Curve& curve = plot.curves[index];
  const ImU32 color = packed(curve.color);
  std::optional<ImVec2> last;
  const std::vector<double>& places = plot.x_of(curve);
  for (size_t i = 0; i < places.size(); ++i) {
    std::optional<ImVec2> point;
    if (x.shows(places[i]) && y.shows(curve.y[i])) point = {x.pixel(places[i]), y.pixel(curve.y[i])};
    if (point && last) list.AddLine(*last, *point, color, ems(0.11));
    if (point && !last) list.AddCircleFilled({point->x + 0.5F, point->y + 0.5F}, ems(0.12), color);
    last = point;
  }
}

// The curves' names stand in a row under the axis, where no curve can run through them.
void draw_names(const Plot& plot, ImVec2 place) {
  for (const Plot::Curve& curve : plot.curves) {
    text_at(place, curve.name, curve.color);
    place.x += ImGui::CalcTextSize(curve.name.c_str()).x + ems(0.6);
  }
}

std::string reading_under_pointer(const Plot& plot, const Axis& x) {
  const auto distance = [&](double value) {
    return x.shows(value) ? std::abs(x.pixel(value) - ImGui::GetMousePos().x) : infinity;
  };
  const size_t nearest = std::ranges::min_element(plot.x, {}, distance) - plot.x.begin();
  std::string reading = fmt::format("{}  {:.4g}", plot.x_label, plot.x[nearest]);
  for (const Plot::Curve& curve : plot.curves) {
    reading += fmt::format("\n{}  {:.4g}", curve.name, curve.y[nearest]);
    if (!curve.x.empty()) reading += fmt::format(" at {:.4g}", curve.x[nearest]);
  }
  return reading;
}

void show_chart(const Plot& plot, float height) {
  ImGui::InvisibleButton("plot", {ImGui::GetContentRegionAvail().x, height});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetItemRectMin(), far = ImGui::GetItemRectMax();
  list.AddRectFilled(corner, far, packed(theme::well), ImGui::GetStyle().FrameRounding);
  text_at({corner.x + ems(0.5), corner.y + ems(0.2)}, plot.y_label, theme::faint);
  text_at({far.x - ems(0.8), far.y - ems(2.3)}, plot.x_label, theme::faint, 1);

  Axis x{plot.log_x, corner.x + ems(3.2), far.x - ems(0.8)}, y{plot.log_y, far.y - ems(3.4), corner.y + ems(1.6)};
  x.include(plot.x);
  for (const Plot::Curve& curve : plot.curves) {
    x.include(curve.x);
    y.include(curve.y);
  }
  if (x.low > x.high || y.low > y.high) return;
  x.pad();
  y.pad();
  draw_grid(list, x, y);
  for (size_t index = 0; index < plot.curves.size(); ++index) draw_curve(list, plot, index, x, y);
  draw_names(plot, {corner.x + ems(0.5), far.y - ems(1.3)});
  if (ImGui::IsItemHovered()) tooltip(reading_under_pointer(plot, x));
}

}  // namespace

void show_plot(const Plot& plot, float height) {
  ImGui::PushID(&plot);
  show_chart(plot, height);
  ImGui::PopID();
  for (const Plot& further : plot.further) show_plot(further, height);
}

}  // namespace hubble::ui::panel
