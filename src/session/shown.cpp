#include "session/shown.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"

namespace hubble {
namespace {

constexpr uint64_t most_searched_by_default = 5'000'000;

// Whether the settings ask for something that only the summed modes can do.
bool wants_sums(const Settings& settings) {
  return !settings.sum.empty() || !settings.integrand.empty() || settings.statistic != Statistic::mean ||
         !settings.cube.quantity.empty() || settings.grid.cells > 0 || has_light(settings);
}

}  // namespace

bool has_light(const Settings& settings) { return !settings.light.bands.empty() && !settings.phase.axes; }

bool has_dust(const Settings& settings) { return has_light(settings) && settings.light.dust > 0; }

bool has_absorber(const Settings& settings) {
  return has_dust(settings) || (!settings.absorber.text.empty() && !settings.phase.axes);
}

Selection families_on_show(const Settings& settings) {
  Selection all{settings.selection.families, settings.selection.types, settings.selection.highres};
  if (!settings.layers.empty()) all = {.families = {}};
  for (const FamilyLayer& layer : settings.layers) {
    all.families.add(layer.selection.families);
    all.types |= layer.selection.types;
    all.highres = all.highres || layer.selection.highres;
  }
  if (!settings.light.bands.empty() && all.families.contains(Family::star)) return {.families = {Family::star}};
  return all;
}

std::vector<const Part*> parts_on_show(const SnapshotInfo& info, const Settings& settings) {
  return parts_in(info, families_on_show(settings));
}

void show_families(Settings& settings, const Selection& families) {
  settings.selection = {families.families, families.types, families.highres};
  settings.layers.clear();
}

Mode mode_of(const Settings& settings, const SnapshotInfo& info) {
  if (settings.phase.axes) return Mode::los;
  if (settings.mode) return *settings.mode;
  if (has_absorber(settings)) return Mode::project;
  if (info.density_file && !wants_sums(settings)) return Mode::max;
  uint64_t searched = 0;
  for (const Part* part : parts_on_show(info, settings)) {
    if (!part->has("h") || settings.smoothing.resmooth) searched += part->count;
  }
  return searched <= most_searched_by_default ? Mode::project : Mode::los;
}

Settings with_mode(Settings settings, const SnapshotInfo& info) {
  settings.mode = mode_of(settings, info);
  return settings;
}

Observer observer_of(const Settings& settings) {
  return {settings.camera.rest_velocity, View{.rotation = settings.camera.rotation}.away()};
}

void require_quantity(const SnapshotInfo& info, const Selection& selection, const std::string& name) {
  const std::vector<const Part*> parts = parts_in(info, selection);
  if (parts.empty() || any_serves(parts, name)) return;
  throw usage_error("the particles on show ({}) have no {}; choose another family, or one of {}",
                    families_text(selection), lacking_in(parts, name), join(quantity_names(parts)));
}

std::string families_text(const Selection& selection, std::string_view separator) {
  if (selection.families == FamilySet::all()) return "all";
  std::vector<std::string> names;
  for (const Family family : all_families) {
    if (selection.families.contains(family)) names.emplace_back(name_of(family));
  }
  if (selection.highres) names.emplace_back("highres");
  for (int type = 0; type < gadget_types; ++type) {
    if ((selection.types >> type & 1) != 0) names.push_back(fmt::format("type{}", type));
  }
  return join(names, separator);
}

}  // namespace hubble
