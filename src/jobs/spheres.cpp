#include "jobs/spheres.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "image/colormap.hpp"
#include "io/readable_units.hpp"
#include "jobs/analyse.hpp"
#include "session/framing.hpp"

namespace hubble {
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

// The hue of the family's layer, light enough to read on a dark panel.
Color color_of(Family family) { return find_colormap(family_colormap(family)).colors.at(Colormap::entries * 5 / 6); }

std::string label(const char* name, const Conversion& unit) {
  return unit.label.empty() ? name : fmt::format("{} [{}]", name, unit.label);
}

}  // namespace

Sphere sphere_of(const SphereChoice& choice, Settings& settings, Source& source) {
  return {choice.center ? *choice.center : choose_center(settings, source),
          choice.radius ? *choice.radius : choose_view(settings, source).width / 2};
}

std::vector<Measured> sum_sphere(const Master& master, const Settings& settings, Sphere sphere) {
  const SphereSums sums = analyse<measure_sphere>(master, settings, selection_of(settings, master.source), sphere);
  const Gauge gauge{master.source.facts(settings).units, settings.style.units};
  std::vector<Measured> all{gauge.position("center", sphere.center),
                            gauge.amount("radius", {sphere.radius}, dimensions::length)};
  const auto add = [&](const std::string& prefix, uint64_t count, double mass) {
    all.push_back({prefix + "particles", {static_cast<double>(count)}});
    all.push_back(gauge.amount(prefix + "mass", {mass}, dimensions::mass));
  };
  add("", sums.count(), sums.mass());
  for (const Family family : all_families) {
    const auto index = static_cast<size_t>(family);
    if (sums.counts[index] > 0) add(fmt::format("{} ", name_of(family)), sums.counts[index], sums.masses[index]);
  }
  if (sums.center_of_mass) all.push_back(gauge.position("center of mass", *sums.center_of_mass));
  if (const auto& v = sums.velocity)
    all.push_back(gauge.amount("mean velocity", {v->x, v->y, v->z}, dimensions::velocity));
  return all;
}

RadialProfile profile_sphere(const Master& master, const Settings& settings, Sphere sphere) {
  return {analyse<measure_profile>(master, settings, selection_of(settings, master.source), sphere, settings.binning),
          {master.source.facts(settings).units, settings.style.units}};
}

std::vector<Measured> RadialProfile::columns() const {
  std::vector<Measured> all;
  for (const Heading& heading : headings()) {
    std::vector<double> values(shells.size());
    std::ranges::transform(shells, values.begin(), heading.value);
    all.push_back(gauge.amount(heading.name, std::move(values), heading.dimension));
  }
  return all;
}

Plot RadialProfile::plot() const {
  const double radius = shells.back().outer;
  const Conversion length = readable_unit(gauge.units, dimensions::length, gauge.system, radius);
  const Conversion density = readable_unit(gauge.units, dimensions::density, gauge.system, 0, 2 * radius);
  Plot plot{"Radial profile", label("radius", length), label("density", density)};
  for (const Shell& shell : shells) plot.x.push_back(middle_of(shell) * length.factor);
  const auto add_curve = [&](std::string_view name, Color color, const std::function<double(const Shell&)>& value) {
    if (std::ranges::none_of(shells, [&](const Shell& shell) { return value(shell) > 0; })) return;
    Plot::Curve& curve = plot.curves.emplace_back(Plot::Curve{std::string(name), color});
    for (const Shell& shell : shells)
      curve.y.push_back(value(shell) > 0 ? value(shell) * density.factor : std::nan(""));
  };
  for (const Family family : all_families) {
    add_curve(name_of(family), color_of(family), [family](const Shell& shell) { return density_of(shell, family); });
  }
  if (plot.curves.size() > 1) add_curve("all", white, [](const Shell& shell) { return shell.mass() / shell.volume(); });
  return plot;
}

}  // namespace hubble
