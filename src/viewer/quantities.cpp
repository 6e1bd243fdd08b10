#include "viewer/quantities.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "viewer/arguments.hpp"

namespace hubble {
namespace {

bool serves(const Part& part, const std::string& name) {
  if (name == "vlos" || name == "speed") return part.has("vx");
  return is_searched(name) || name == "mass" || name == marked_name || part.has(name);
}

}  // namespace

Selection families_on_show(const Settings& settings) {
  Selection all{settings.selection.families, settings.selection.types, settings.selection.highres};
  if (!settings.layers.empty()) all = {.families = {}};
  for (const FamilyLayer& layer : settings.layers) {
    all.families.add(layer.selection.families);
    all.types |= layer.selection.types;
    all.highres = all.highres || layer.selection.highres;
  }
  return all;
}

std::vector<const Part*> parts_in(const SnapshotInfo& info, const Selection& selection) {
  std::vector<const Part*> parts;
  for (const Part& part : info.parts) {
    const auto taken = [&](Family family) { return takes(selection, family, part.type); };
    if (part.count > 0 && std::ranges::any_of(families_in(part), taken)) parts.push_back(&part);
  }
  return parts;
}

std::vector<const Part*> parts_on_show(const SnapshotInfo& info, const Settings& settings) {
  return parts_in(info, families_on_show(settings));
}

uint64_t count_in(const SnapshotInfo& info, const Selection& selection) {
  uint64_t count = 0;
  for (const Part* part : parts_in(info, selection)) count += part->count;
  return count;
}

std::vector<std::string> family_names(const SnapshotInfo& info) {
  std::vector<std::string> names;
  for (const Family family : all_families) {
    const auto holds = [&](const Part& part) { return part.count > 0 && part.family == family; };
    if (std::ranges::any_of(info.parts, holds)) names.emplace_back(name_of(family));
  }
  return names;
}

std::vector<std::string> quantity_names(const std::vector<const Part*>& parts) {
  std::vector<std::string> candidates{"temperature", "vlos", "speed", "metals", "age", "density", "h", "mass"};
  for (const Part* part : parts) {
    for (const Quantity& quantity : part->quantities) candidates.push_back(quantity.name);
  }
  std::vector<std::string> names;
  for (const std::string& name : candidates) {
    const bool served = std::ranges::any_of(parts, [&](const Part* part) { return serves(*part, name); });
    if (served && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::string find_quantity(const SnapshotInfo& info, const std::string& name) {
  const std::vector<std::string> known = quantity_names(parts_in(info, {}));
  if (name == marked_name || known.empty() || std::ranges::count(known, name) > 0) return name;
  const auto found = std::ranges::find(known, lower(name), [](const std::string& other) { return lower(other); });
  if (found != known.end()) return *found;
  throw usage_error("{} has no quantity '{}'; did you mean '{}'? It has {}", info.path, name, nearest_name(name, known),
                    join(known));
}

void require_quantity(const SnapshotInfo& info, const Selection& selection, const std::string& name) {
  const std::vector<const Part*> parts = parts_in(info, selection);
  if (parts.empty() || std::ranges::any_of(parts, [&](const Part* part) { return serves(*part, name); })) return;
  throw usage_error("the particles on show ({}) have no {}; choose another family, or one of {}",
                    arguments::families_text(selection), name, join(quantity_names(parts)));
}

void drop_what_is_lacking(const SnapshotInfo& info, Settings& settings) {
  const std::vector<const Part*> parts = parts_on_show(info, settings);
  const auto drops = [&](const std::string& name) {
    const bool lacking =
        !name.empty() && std::ranges::none_of(parts, [&](const Part* part) { return serves(*part, name); });
    if (lacking) note("these particles have no {}, so it is set aside", name);
    return lacking;
  };
  if (drops(settings.quantity)) settings.quantity.clear();
  if (drops(settings.weight)) settings.weight.clear();
  std::erase_if(settings.selection.cuts, [&](const Cut& cut) { return drops(cut.quantity); });
}

Dimension dimension_of(const SnapshotInfo& info, const std::string& quantity) {
  const std::string stored = quantity == "vlos" || quantity == "speed" ? "vx" : quantity;
  for (const Part& part : info.parts) {
    if (const Quantity* found = part.find(stored)) return found->dimension;
  }
  if (quantity == "density") return dimensions::density;
  if (quantity == "mass") return dimensions::mass;
  return quantity == "h" ? dimensions::length : Dimension{};
}

bool is_signed(const std::string& quantity) {
  return quantity == "vlos" || std::ranges::count(velocity_names, quantity) > 0;
}

bool is_searched(const std::string& quantity) { return quantity == "h" || quantity == "density"; }

std::string spoken_name(const std::string& quantity) {
  if (quantity == "vlos") return "line-of-sight velocity";
  if (quantity == "h") return "smoothing length";
  if (quantity == "tform") return "formation time";
  return quantity == "metals" ? "metallicity" : quantity;
}

}  // namespace hubble
