#include "jobs/info.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "dataset/built_in_quantities.hpp"
#include "dataset/export/census.hpp"
#include "dataset/quantities.hpp"
#include "jobs/halos.hpp"

namespace hubble {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(Vec3 v) { return Json::array({v.x, v.y, v.z}); }

Json json_of(const Units& units) {
  const auto known = [](double value) { return value > 0 ? Json(value) : Json(); };
  return {{"length_kpc", known(units.length_kpc)},
          {"mass_msun", known(units.mass_msun)},
          {"velocity_kms", known(units.velocity_kms)},
          {"little_h", known(units.little_h)},
          {"per_h", units.per_h},
          {"comoving", units.cosmological},
          {"source", units.source}};
}

std::string as_json(const SnapshotInfo& info, const Census& census) {
  Json families = Json::object(), types = Json::object();
  for (const Family family : all_families) {
    const Tally& tally = census.of(family);
    if (tally.count > 0) families[std::string(name_of(family))] = {{"count", tally.count}, {"mass", tally.mass}};
  }
  for (size_t k = 0; k < info.parts.size(); ++k) {
    const Part& part = info.parts[k];
    if (part.type < 0) continue;
    // An atlas has a type's wind in a second part.
    Json& type = types[std::to_string(part.type)];
    if (type.is_null()) type = {{"family", name_of(part.family)}, {"count", 0}, {"mass", 0.0}};
    type["count"] = type["count"].get<uint64_t>() + census.parts[k].count;
    type["mass"] = type["mass"].get<double>() + census.parts[k].mass;
  }
  const bool empty = census.bounds.empty();
  const Json json{{"format", info.format},
                  {"time", info.time},
                  {"redshift", info.units.cosmological ? Json(info.units.redshift()) : Json()},
                  {"frames", info.frames},
                  {"particles", info.count()},
                  {"not_finite", census.not_finite},
                  {"families", families},
                  {"types", types},
                  {"min", empty ? Json() : json_of(census.bounds.low)},
                  {"max", empty ? Json() : json_of(census.bounds.high)},
                  {"center_of_mass", empty ? Json() : json_of(census.center_of_mass)},
                  {"period", json_of(info.period)},
                  {"units", json_of(info.units)},
                  {"quantities", listed_quantities(info, FamilySet::all())},
                  {"files", info.files},
                  {"notes", info.notes}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

// Lines of a label and its text, which wraps under itself.
class Sheet {
 public:
  void add(std::string_view label, std::string_view text) {
    constexpr size_t label_width = 16, line_width = 100;
    std::string line = fmt::format("  {:<{}}", label, label_width - 2);
    while (text.size() > line_width - label_width) {
      const size_t cut = text.rfind(' ', line_width - label_width);
      if (cut == std::string_view::npos) break;
      text_ += fmt::format("{}{}\n", line, text.substr(0, cut));
      line.assign(label_width, ' ');
      text.remove_prefix(cut + 1);
    }
    text_ += fmt::format("{}{}\n", line, text);
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

std::string text_of(Vec3 v) { return fmt::format("{:.7g}, {:.7g}, {:.7g}", v.x, v.y, v.z); }

std::string time_text(const SnapshotInfo& info) {
  const Units& units = info.units;
  std::string text = fmt::format("{}{:.7g}", units.cosmological ? "a = " : "", info.time);
  const std::string label = time_label(units, info.time, UnitSystem::physical);
  if (units.cosmological) {
    text += ", " + label;
  } else if (units.time_gyr() > 0 && info.time != 0) {
    text += label.substr(label.find(" = "));
  }
  if (units.cosmological && units.cosmology.known() && units.time_gyr() > 0) {
    text += fmt::format(", {:.3g} Gyr after the Big Bang", units.cosmology.time_at(units.expansion) * units.time_gyr());
  }
  return text;
}

std::string units_text(const Units& units) {
  std::vector<std::string> known;
  for (const auto& [name, dimension] : {std::pair{"length", dimensions::length}, std::pair{"mass", dimensions::mass},
                                        std::pair{"velocity", dimensions::velocity}}) {
    const std::string label = conversion(units, dimension, UnitSystem::file).label;
    if (!label.empty()) known.push_back(fmt::format("{} {}", name, label));
  }
  if (known.empty()) return "unknown; --param, or --length-unit and --mass-unit, give them";
  return fmt::format("{} (from {})", join(known), units.source);
}

std::string tally_text(const Tally& tally, const Units& units) {
  std::string text = fmt::format("{:>15}   mass {:<13.7g}", format_count(tally.count), tally.mass);
  if (can_convert(units, dimensions::mass, UnitSystem::physical)) {
    text += fmt::format(" = {:.4g} M☉", tally.mass * conversion(units, dimensions::mass, UnitSystem::physical).factor);
  }
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string as_text(const SnapshotInfo& info, const Census& census) {
  const Units& units = info.units;
  Sheet sheet;
  sheet.add("Format", info.frames > 1 ? fmt::format("{}, {} frames", info.format, info.frames) : info.format);
  sheet.add("Time", time_text(info));
  if (units.cosmological && units.cosmology.known()) {
    const std::string h = units.little_h > 0 ? fmt::format(", h = {:.4g}", units.little_h) : "";
    sheet.add("Cosmology",
              fmt::format("Ωm = {:.4g}, ΩΛ = {:.4g}{}", units.cosmology.omega_matter, units.cosmology.omega_lambda, h));
  }
  sheet.add("Units", units_text(units));
  Tally all;
  for (const Tally& tally : census.families) all += tally;
  sheet.add("Particles", tally_text(all, units));
  for (const Family family : all_families) {
    if (census.of(family).count == 0) continue;
    sheet.add(fmt::format("  {}", name_of(family)), tally_text(census.of(family), units));
    for (size_t k = 0; k < info.parts.size(); ++k) {
      if (info.parts[k].type < 0 || info.parts[k].family != family) continue;
      sheet.add(fmt::format("    type {}", info.parts[k].type), tally_text(census.parts[k], units));
    }
  }
  if (!census.bounds.empty()) {
    sheet.add("Minimum", text_of(census.bounds.low));
    sheet.add("Maximum", text_of(census.bounds.high));
    sheet.add("Mass centre", text_of(census.center_of_mass));
  }
  sheet.add("Period", is_periodic(info.period) ? text_of(info.period) : "none");
  std::string_view label = "Quantities";
  for (const Family family : all_families) {
    if (census.of(family).count == 0) continue;
    sheet.add(std::exchange(label, ""),
              fmt::format("{}: {}", name_of(family), join(listed_quantities(info, {family}), " ")));
  }
  label = "Built in";
  for (const Family family : all_families) {
    if (census.of(family).count == 0) continue;
    std::vector<std::string> names = built_in_names(info, parts_in(info, {.families = {family}}));
    const std::vector<std::string> stored = listed_quantities(info, {family});
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(stored, name) > 0; });
    if (!names.empty()) sheet.add(std::exchange(label, ""), fmt::format("{}: {}", name_of(family), join(names, " ")));
  }
  label = "Notes";
  for (const std::string& note : info.notes) sheet.add(std::exchange(label, ""), note + ".");
  for (const std::string name : {"h", "density"}) {
    std::vector<std::string> lacking;
    for (const Part& part : info.parts) {
      const std::string family(name_of(part.family));
      if (!part.has(name) && std::ranges::count(lacking, family) == 0) lacking.push_back(family);
    }
    if (lacking.empty()) continue;
    sheet.add(std::exchange(label, ""),
              fmt::format("Hubble computes {} when it is needed, for: {}.", name, join(lacking)));
  }
  return info.path + "\n" + sheet.text();
}

struct TakeCensus {
  Census run(Engine& engine) const { return take_census(engine.world(), engine.shard().snapshot()); }
};

}  // namespace

std::string describe_snapshot(const Master& master, const Settings& settings, InfoStyle style) {
  const Census census = master.ask(settings, TakeCensus{});
  SnapshotInfo info = master.source.facts(settings).info();
  if (settings.halos.finds || !settings.halos.file.empty()) {
    const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, settings);
    info.notes.push_back(
        fmt::format("The number of haloes is {} ({})", format_count(catalog->halos.rows.size()), catalog->format));
    info.notes.insert(info.notes.end(), catalog->notes.begin(), catalog->notes.end());
  }
  return style == InfoStyle::json ? as_json(info, census) : as_text(info, census);
}

}  // namespace hubble
