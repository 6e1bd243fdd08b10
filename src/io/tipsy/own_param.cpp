#include "io/tipsy/own_param.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace hubble::io::tipsy {
namespace {

constexpr std::array<std::pair<std::string_view, bool Guess::*>, 5> guessed_kinds{
    {{"length", &Guess::length},
     {"mass", &Guess::mass},
     {"velocity", &Guess::velocity},
     {"time", &Guess::time},
     {"temperature", &Guess::temperature}}};

// Black holes are written among the stars.
Family record_of(Family family) { return family == Family::bh ? Family::star : family; }

std::string absent_key(Family record) { return fmt::format("achAbsent_{}", name_of(record)); }

// A line that lists names, or nothing if there are none.
std::string list_line(std::string_view key, const std::vector<std::string>& names) {
  return names.empty() ? "" : fmt::format("{} = {}\n", key, join(names, ","));
}

// The fields that are only zeros in the written file.
std::string absent_lines(const SnapshotInfo& info) {
  std::string text;
  for (const auto& [record, fields] : {std::pair{Family::gas, "vx vy vz temperature metals"},
                                       {Family::dark, "vx vy vz"},
                                       {Family::star, "vx vy vz metals tform age"}}) {
    std::vector<std::string> absent;
    for (const std::string_view name : words(fields)) {
      const auto has_it = [&, kind = record](const Part& part) {
        return record_of(part.family) == kind && part.has(name) && (name != "age" || part.has("tform"));
      };
      if (std::ranges::none_of(info.parts, has_it)) absent.emplace_back(name);
    }
    text += list_line(absent_key(record), absent);
  }
  return text;
}

// Every code counts ages from a birth time or from an expansion factor at birth, but not always up to the header's
// time.
std::string age_lines(const Snapshot& source) {
  const SnapshotInfo& info = source.info();
  for (size_t k = 0; k < info.parts.size(); ++k) {
    const Part& part = info.parts[k];
    if (part.count == 0 || !part.has("age") || !part.has("tform")) continue;
    if (info.units.cosmological && part.find("tform")->dimension.time == 0) return "bTformIsExpansion = 1\n";
    double age = 0, tform = 0;
    source.read(k, 0, 1, std::array{Destination{"age", &age}, Destination{"tform", &tform}});
    const double now = age + (part.family_if_negative_tform ? std::abs(tform) : tform);
    if (std::isfinite(now)) return fmt::format("dAgesAtTime = {}\n", now);
  }
  return "";
}

}  // namespace

bool keeps_sign_of_tform(const SnapshotInfo& source) {
  return std::ranges::none_of(source.parts, [](const Part& part) {
    return part.family == Family::bh || part.family_if_negative_tform == Family::bh;
  });
}

std::string own_param_text(const Snapshot& source) {
  const SnapshotInfo& info = source.info();
  const Units& units = info.units;
  const Cosmology& model = units.cosmology;
  std::string text = "# Hubble wrote this. It applies only to the file whose name it has, less the ending .param.\n";
  const auto put = [&](std::string_view key, double value) { text += fmt::format("{} = {}\n", key, value); };
  put(Params::own_key, 1);
  if (units.length_kpc > 0) put("dKpcUnit", units.length_kpc / units.h_divisor());
  if (units.mass_msun > 0) put("dMsolUnit", units.mass_msun / units.h_divisor());
  put("bComove", units.cosmological ? 1 : 0);
  if (units.cosmological) {
    for (const auto& [key, value] : {std::pair{"dHubble0", model.hubble0},
                                     {"dOmega0", model.omega_matter},
                                     {"dLambda", model.omega_lambda},
                                     {"dOmegaRad", model.omega_radiation},
                                     {"w0", model.w0},
                                     {"wa", model.wa}}) {
      put(key, value);
    }
  }
  put("bPeriodic", is_periodic(info.period) ? 1 : 0);
  for (int axis = 0; axis < 3 && is_periodic(info.period); ++axis) {
    put(fmt::format("d{}Period", "xyz"[axis]), info.period[axis]);
    put(fmt::format("d{}Center", "xyz"[axis]), info.box_center[axis]);
  }

  text += "\n# Other programs do not know the keys below. They take G as 1, and so misread the velocities and times.\n";
  if (units.velocity_kms > 0) put("dKmsUnit", units.velocity_kms);
  put("dVelocityPower", units.velocity_power);
  put("dLittleH", units.little_h);
  put("bPerH", units.per_h ? 1 : 0);
  put("bBlackHoles", keeps_sign_of_tform(info) ? 0 : 1);
  std::vector<std::string> guessed;
  for (const auto& [name, flag] : guessed_kinds) {
    if (std::ranges::any_of(units.guesses, flag)) guessed.emplace_back(name);
  }
  return text + age_lines(source) + absent_lines(info) + list_line("achGuessed", guessed);
}

void apply_own_param(Assembly& assembly, const Params& params, const OpenOptions& options) {
  apply_tipsy_params(assembly, params, {});
  Units& units = assembly.info.units;
  units.little_h = std::max(0.0, params.number("dLittleH").value_or(0));
  units.per_h = params.flag("bPerH") && units.little_h > 0;
  units.length_kpc *= units.h_divisor();
  units.mass_msun *= units.h_divisor();
  units.velocity_kms = std::max(0.0, params.number("dKmsUnit").value_or(0));
  units.velocity_power = params.number("dVelocityPower").value_or(1);
  if (apply_given_units(units, options) && units.velocity_kms == 0) set_velocity_for_unit_gravity(units);
  for (int axis = 0; axis < 3; ++axis)
    assembly.info.box_center[axis] = params.number(fmt::format("d{}Center", "xyz"[axis])).value_or(0);

  const std::string guessed = params.text("achGuessed");
  Guess guess{
      fmt::format("the units or the cosmology in {} rest on a guess about the snapshot that it was written from; "
                  "check them there, and delete its line achGuessed",
                  params.path())};
  for (const auto& [name, flag] : guessed_kinds) guess.*flag = std::ranges::count(words(guessed, ","), name) > 0;
  if (!guessed.empty()) assembly.guess(guess);

  for (SourcedPart& part : assembly.parts) {
    if (!params.flag("bBlackHoles")) part.about.family_if_negative_tform.reset();
  }
  add_ages(assembly, params.flag("bTformIsExpansion"), params.number("dAgesAtTime"));
  for (SourcedPart& part : assembly.parts) {
    const std::string absent = params.text(absent_key(part.about.family));
    for (const std::string_view name : words("vx vy vz temperature metals tform age")) {
      const bool marks_family = name == "tform" && part.about.family_if_negative_tform;
      if (std::ranges::count(words(absent, ","), name) > 0 && !marks_family) part.erase(name);
    }
  }
}

}  // namespace hubble::io::tipsy
