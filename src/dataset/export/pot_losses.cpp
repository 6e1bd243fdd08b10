#include "dataset/export/pot_losses.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/assembly.hpp"

namespace hubble {
namespace {

bool is_among(std::string_view names, std::string_view name) { return std::ranges::count(words(names), name) > 0; }

bool is_kept(const Part& part, std::string_view name) {
  if (is_among("x y z vx vy vz mass h density", name)) return true;
  if (part.family == Family::dark) return false;
  if (part.family == Family::gas) return is_among("temperature metals", name);
  return is_among("metals tform", name) || (name == "age" && part.has("tform"));
}

// A .pot's density is in the file's units, its temperature in K, and its metals are a fraction of the mass.
bool has_another_unit(const Quantity& quantity) {
  if (!is_among("density temperature metals", quantity.name)) return false;
  const Dimension &own = quantity.dimension, usual = io::dimension_of(quantity.name, {});
  return !own.is_known() || own.scale != 1 || own.fixed_unit != usual.fixed_unit || own.mass != usual.mass;
}

// Stars and black holes have one kind of record, and all parts of a family another. A field that some have is in all.
bool gets_placeholder(const SnapshotInfo& source, const Part& part, std::string_view name) {
  const auto record = [](const Part& one) { return one.family == Family::bh ? Family::star : one.family; };
  const auto brings_it = [&](const Part& other) { return record(other) == record(part) && other.has(name); };
  return !part.has(name) && is_kept(part, name) && std::ranges::any_of(source.parts, brings_it);
}

}  // namespace

void report_pot_losses(const SnapshotInfo& source, const std::string& path) {
  if (source.format.starts_with("tipsy")) return;
  bool has_others = false;
  for (const Part& part : source.parts) {
    if (part.count == 0) continue;
    std::vector<std::string> lost;
    for (const Quantity& quantity : part.quantities) {
      if (!is_kept(part, quantity.name)) {
        if (is_among("temperature metals tform age", quantity.name)) lost.push_back(quantity.name);
        has_others = true;
      } else if (has_another_unit(quantity)) {
        warn("{}: keeps the numbers of {}, but not their unit, and will read them as {}; convert them in {}", path,
             quantity.name,
             quantity.name == "density"       ? "in the units of the masses and positions"
             : quantity.name == "temperature" ? "kelvin"
                                              : "fractions of the mass",
             source.path);
      }
    }
    for (const std::string_view name : words("temperature metals tform")) {
      if (gets_placeholder(source, part, name))
        note_once("{}: gives a placeholder to the {} particles that have no {}", path, name_of(part.family), name);
    }
    if (!lost.empty()) {
      warn("{}: has no place for the {} of {} particles; to keep h and the density beside {}, use --cache", path,
           join(lost), name_of(part.family), source.path);
    }
  }
  if (has_others) note("{}: has TIPSY's fields alone, and not the ids or other arrays of {}", path, source.path);
}

}  // namespace hubble
