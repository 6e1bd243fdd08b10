#include "session/shade.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

// The reason and the remedy, or nothing.
std::string hindrance_to_shade(const Settings& settings, Mode mode) {
  const bool is_diagram = settings.phase.axes.has_value();
  if (!is_diagram && plugins_of({.plugins = settings.plugins}).sets_value())
    return "while a plugin sets the value; use no-plugin, and choose a quantity";
  if (has_light(settings) && settings.light.bands.size() > 1)
    return "on three bands, which have their own colours; choose one, or no-light";
  if (!has_light(settings) && settings.layers.size() > 1)
    return "on layers, which each have one hue; choose one family";
  if (settings.quantity.empty()) return "without a quantity for the hue; try quantity temperature";
  if (!info_of(mode).is_weighted)
    return fmt::format("in mode {}, which takes no mean; try mode project", info_of(mode).name);
  return {};
}

}  // namespace

std::optional<Settings> settings_of_shade(const Settings& settings, Mode mode) {
  if (!settings.style.shade || settings.keeps_planes || !hindrance_to_shade(settings, mode).empty()) return {};
  Settings column = settings;
  column.quantity.clear();
  column.weight.clear();
  column.statistic = Statistic::mean;
  column.style.map_unit.clear();
  return column;
}

Selection particles_of_mean(const Layer& mean, const SnapshotInfo& info) {
  Selection selection = mean.selection;
  const std::vector<const Part*> parts = parts_in(info, selection);
  for (const std::string& name : {mean.quantity, mean.weight}) {
    const auto lacks = [&](const Part* part) { return !serves(*part, name); };
    if (!name.empty() && std::ranges::any_of(parts, lacks))
      selection.cuts.push_back({name, Comparison::greater_equal, -infinity});
  }
  return selection;
}

void warn_of_idle_shade(const Settings& settings, Mode mode) {
  if (!settings.style.shade) {
    if (settings.style.shade_range) warn("shade-range has no effect without shade");
    return;
  }
  // A figure may have panels of a quantity beside others.
  const auto has_quantity = [](const PanelPlan::Subject& subject) { return !subject.quantity.value_or("").empty(); };
  if (settings.quantity.empty() && std::ranges::any_of(settings.panels.subjects, has_quantity)) return;
  const std::string hindrance = hindrance_to_shade(settings, mode);
  if (!hindrance.empty()) warn("shade has no effect {}", hindrance);
}

}  // namespace hubble
