#include "viewer/measure/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.hpp"

namespace hubble::measure {
namespace {

struct Heading {
  std::string name;
  Dimension dimension;
  std::function<double(const Shell&)> value;
};

// The radius that halves the shell's volume.
double middle_of(const Shell& shell) { return std::cbrt((std::pow(shell.inner, 3) + std::pow(shell.outer, 3)) / 2); }

double density_of(const Shell& shell, Family family) {
  return shell.masses[static_cast<size_t>(family)] / shell.volume();
}

std::vector<Heading> headings() {
  std::vector<Heading> all{
      {"r", dimensions::length, middle_of},
      {"r_inner", dimensions::length, &Shell::inner},
      {"r_outer", dimensions::length, &Shell::outer},
      {"count", {}, [](const Shell& shell) { return static_cast<double>(shell.count); }},
      {"mass", dimensions::mass, &Shell::mass},
      {"enclosed_mass", dimensions::mass, &Shell::enclosed_mass},
      {"density", dimensions::density, [](const Shell& shell) { return shell.mass() / shell.volume(); }}};
  for (const Family family : all_families) {
    all.push_back({fmt::format("density_{}", name_of(family)), dimensions::density,
                   [family](const Shell& shell) { return density_of(shell, family); }});
  }
  all.push_back({"v_r", dimensions::velocity, &Shell::radial_velocity});
  all.push_back({"sigma_r", dimensions::velocity, &Shell::radial_dispersion});
  return all;
}

std::string label(const char* name, const Conversion& unit) {
  return unit.label.empty() ? name : fmt::format("{} [{}]", name, unit.label);
}

}  // namespace

std::string Profile::csv() const {
  std::vector<std::string> names, unit_names;
  std::vector<std::vector<std::string>> rows(shells.size());
  for (const Heading& heading : headings()) {
    const bool known = can_convert(units, heading.dimension, system);
    const Conversion unit = conversion(units, heading.dimension, known ? system : UnitSystem::file);
    names.push_back(heading.name);
    unit_names.push_back(known ? unit.fits_label : "file");
    for (size_t i = 0; i < shells.size(); ++i) {
      const double value = heading.value(shells[i]) * unit.factor;
      rows[i].push_back(std::isnan(value) ? "nan" : fmt::format("{:.12g}", value));
    }
  }
  std::string text = join(names, ",") + "\n#" + join(unit_names, ",") + "\n";
  for (const std::vector<std::string>& row : rows) text += join(row, ",") + "\n";
  return text;
}

Plot Profile::plot() const {
  const Conversion length = conversion(units, dimensions::length, system);
  const Conversion density = conversion(units, dimensions::density, system);
  Plot plot{"Radial profile", label("radius", length), label("density", density)};
  for (const Shell& shell : shells) plot.x.push_back(middle_of(shell) * length.factor);
  const auto add_curve = [&](std::string_view name, const std::function<double(const Shell&)>& value) {
    if (std::ranges::none_of(shells, [&](const Shell& shell) { return value(shell) > 0; })) return;
    Plot::Curve& curve = plot.curves.emplace_back(Plot::Curve{std::string(name)});
    for (const Shell& shell : shells)
      curve.y.push_back(value(shell) > 0 ? value(shell) * density.factor : std::nan(""));
  };
  for (const Family family : all_families) {
    add_curve(name_of(family), [family](const Shell& shell) { return density_of(shell, family); });
  }
  if (plot.curves.size() > 1) add_curve("all", [](const Shell& shell) { return shell.mass() / shell.volume(); });
  return plot;
}

}  // namespace hubble::measure
