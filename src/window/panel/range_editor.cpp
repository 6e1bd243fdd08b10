#include <algorithm>
#include <utility>

#include "image/ticks.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/charts.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

constexpr double inset = 0.04;  // Of the width, at each side: room to drag a handle past the values.
constexpr double least_span = 0.005;

// Not clamped, unlike Stretch::level().
double level_on(const Stretch& axis, double value) { return axis.warp(value) * axis.line().gain + axis.line().offset; }

float x_of(double level) {
  const double share = std::clamp(inset + (1 - 2 * inset) * level, 0.0, 1.0);
  return ImGui::GetItemRectMin().x + static_cast<float>(share) * ImGui::GetItemRectSize().x;
}

double level_under_pointer() {
  const double share = (ImGui::GetMousePos().x - ImGui::GetItemRectMin().x) / ImGui::GetItemRectSize().x;
  return (std::clamp(share, -0.5, 1.5) - inset) / (1 - 2 * inset);
}

// One value that fills most of a map, such as a lone particle's, must not flatten all the other bins.
float full_count(std::vector<float> counts) {
  std::ranges::sort(counts, std::greater{});
  return std::max(std::min(counts.at(0), 2 * counts.at(2)), 1.0F);
}

}  // namespace

std::optional<RangeEditor::Edit> RangeEditor::show(const FrameLayer& layer) {
  ImGui::InvisibleButton("range", {ImGui::GetContentRegionAvail().x, ems(6.8)});
  if (!ImGui::IsItemActive()) {
    const Stretch& stretch = layer.coloring.stretch;
    if (counted_ != layer.map || counted_scale_ != stretch.scale) histogram_ = layer.histogram();
    counted_ = layer.map;
    counted_scale_ = stretch.scale;
    range_ = stretch.range;
  }
  const bool has_range = counted_scale_ != Scale::tipsy && counted_scale_ != Scale::equalize;
  tooltip(has_range ? "Drag a handle, or the space between them. A double click restores the automatic range."
                    : "This scale takes no range.");
  std::optional<Edit> edit;
  if (has_range && ImGui::IsItemActive()) edit = drag(level_under_pointer());
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) edit = Edit{};
  if (edit && edit->range) edit->range = layer.shown_range(*edit->range);
  draw(layer);
  return edit;
}

std::optional<RangeEditor::Edit> RangeEditor::drag(double level) {
  const Stretch& axis = histogram_.axis;
  double low = level_on(axis, range_.low), high = level_on(axis, range_.high);
  if (ImGui::IsItemActivated()) {
    const float x = ImGui::GetMousePos().x, reach = std::min(ems(0.8), (x_of(high) - x_of(low)) / 3);
    grip_ = x <= x_of(low) + reach ? Grip::low : x >= x_of(high) - reach ? Grip::high : Grip::both;
    last_level_ = level;
  }
  const double step = level - std::exchange(last_level_, level);
  if (step == 0) return {};
  if (grip_ == Grip::low) low = std::min(level, high - least_span);
  if (grip_ == Grip::high) high = std::max(level, low + least_span);
  if (grip_ == Grip::both) low += step, high += step;
  range_ = {axis.value(low), axis.value(high)};
  return Edit{range_};
}

void RangeEditor::draw(const FrameLayer& layer) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetItemRectMin(), far = ImGui::GetItemRectMax();
  const float top = corner.y + ems(1.3), floor = far.y - ems(1.9), strip = floor + ems(0.55);
  list.AddRectFilled(corner, far, packed(theme::well), ImGui::GetStyle().FrameRounding);
  const ColorBar bar = layer.bar();
  text_at({corner.x + ems(0.5), corner.y + ems(0.2)}, bar.label, theme::faint);
  if (layer.sample.sorted.empty()) return;

  Stretch stretch = layer.coloring.stretch;
  stretch.range = range_;
  const Stretch& axis = histogram_.axis;
  const float left = x_of(level_on(axis, range_.low)), right = x_of(level_on(axis, range_.high));
  const float tallest = full_count(histogram_.counts);
  const auto bins = static_cast<double>(histogram_.counts.size());
  for (size_t bin = 0; bin < histogram_.counts.size(); ++bin) {
    const float from = std::round(x_of(bin / bins)), to = std::round(x_of((bin + 1) / bins));
    // The root keeps the rare bright pixels in sight.
    const float height = (floor - top) * std::sqrt(std::min(histogram_.counts[bin] / tallest, 1.0F));
    list.AddRectFilled({from, floor - height}, {to, floor},
                       packed(to > left && from < right ? theme::faint : theme::hovered));
    const double level = stretch.level(axis.value((bin + 0.5) / bins));
    const Color color = layer.coloring.colormap.colors.at(std::lround(level * (Colormap::entries - 1)));
    list.AddRectFilled({from, floor + 1}, {to, strip}, packed(color));
  }

  for (const float x : {left, right}) {
    list.AddLine({x, top}, {x, strip}, packed(theme::accent), ems(0.1));
    list.AddCircleFilled({x, (floor + strip) / 2}, ems(0.38), packed(theme::accent));
  }
  const float under = strip + ems(0.2);
  const auto label_of = [&](double end) {  // An end at 0 has no magnitude.
    const double shown = layer.shown_value(end) * bar.factor;
    return std::isfinite(shown) ? format_number(shown, 3) : "";
  };
  text_at({corner.x + ems(0.5), under}, label_of(range_.low), theme::text);
  text_at({far.x - ems(0.5), under}, label_of(range_.high), theme::text, 1);
  if (layer.automatic_range) text_at({(corner.x + far.x) / 2, under}, "automatic", theme::faint, 0.5);
}

}  // namespace hubble::ui::panel
