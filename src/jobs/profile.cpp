#include "jobs/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>

#include "dataset/quantities.hpp"
#include "image/color_bar.hpp"
#include "image/colormap.hpp"
#include "io/constants.hpp"
#include "io/readable_units.hpp"
#include "jobs/analyse.hpp"
#include "session/framing.hpp"

namespace hubble {
namespace {

using Values = std::vector<double>;

Values each(const RadialProfile& profile, const std::function<double(const Shell&)>& value) {
  Values values(profile.shells.size());
  std::ranges::transform(profile.shells, values.begin(), value);
  return values;
}

// The radii that halve the shells' volumes, or the rings' areas.
Values middles_of(const RadialProfile& profile) {
  return each(profile, [&](const Shell& shell) {
    return profile.has_rings ? std::hypot(shell.inner, shell.outer) / std::numbers::sqrt2
                             : std::cbrt((std::pow(shell.inner, 3) + std::pow(shell.outer, 3)) / 2);
  });
}

// The mass of one family or of all, over the shells' volumes or the rings' areas.
Values densities_of(const RadialProfile& profile, std::optional<Family> family) {
  return each(profile, [&](const Shell& shell) {
    const double mass = family ? shell.masses[static_cast<size_t>(*family)] : shell.mass();
    return mass / (profile.has_rings ? shell.area() : shell.volume());
  });
}

// It takes G, so it is NaN where the file's units are unknown. So it is where some of the mass may not be loaded.
Values circular_velocities(const Master& master, const Settings& settings, Sphere sphere,
                           std::span<const Shell> shells) {
  Values velocities(shells.size(), NAN);
  const Facts facts = master.source.facts(settings);
  for (const Dimension& dimension : {dimensions::mass, dimensions::length, dimensions::velocity}) {
    if (!can_convert(facts.units, dimension, UnitSystem::physical)) return velocities;
  }
  const auto physical = [&](const Dimension& dimension) {
    return conversion(facts.units, dimension, UnitSystem::physical).factor;
  };
  const double gravity = io::gravity * physical(dimensions::mass) / physical(dimensions::length) /
                         std::pow(physical(dimensions::velocity), 2);
  if (settings.region_group) return velocities;
  const std::optional<Sphere>& region = settings.region;
  const double loaded =
      region ? region->radius - glm::length(wrap(sphere.center - region->center, facts.period)) : infinity;
  const Values masses = analyse<masses_within>(master, settings, Selection{}, sphere, settings.binning);
  for (size_t i = 0; i < shells.size() && shells[i].outer <= loaded; ++i)
    velocities[i] = std::sqrt(gravity * masses[i] / shells[i].outer);
  return velocities;
}

void add_means(RadialProfile& profile, const Master& master, Settings settings, const Selection& shown, Sphere sphere) {
  if (settings.quantity.empty()) return;
  choose_center(settings, master.source);  // The quantity may be measured from it.
  const Facts facts = master.source.facts(settings);
  const ResolvedQuantity quantity = resolve_quantity(settings.quantity, settings, facts);
  const std::string weight = resolve_quantity(settings.weight, settings, facts).served;
  const auto has_both = [&](const Part* part) {
    return serves(*part, quantity.served) && (weight.empty() || serves(*part, weight));
  };
  if (std::ranges::none_of(parts_in(facts.info(), shown), has_both)) return;
  master.load(settings, {Layer{shown, Mode::los, quantity.served, weight}});
  profile.means = analyse<mean_profile>(master, settings, shown, sphere, settings.binning, settings.camera.spin_axis,
                                        quantity.served, weight);
  profile.quantity = quantity;
}

// The hue of the family's layer, light enough to read on a dark panel.
Color color_of(Family family) { return find_colormap(family_colormap(family)).colors.at(Colormap::entries * 5 / 6); }

// Those of the curves that have anything to show, against the radius. It takes them in the file's units.
Plot chart(const RadialProfile& profile, const std::string& name, const Dimension& dimension, bool is_log,
           std::vector<Plot::Curve> curves) {
  double largest = 0;
  for (Plot::Curve& curve : curves) {
    for (double& value : curve.y) {
      if (is_log && value <= 0) value = NAN;
      largest = std::fmax(largest, std::abs(value));
    }
  }
  std::erase_if(curves, [](const Plot::Curve& curve) {
    return std::ranges::all_of(curve.y, [](double value) { return std::isnan(value); });
  });
  const auto& [units, system] = profile.gauge;
  const double radius = profile.shells.back().outer;
  const Conversion length = readable_unit(units, dimensions::length, system, radius);
  const Conversion unit =
      readable_unit(units, dimension, dimension.is_known() ? system : UnitSystem::file, largest, 2 * radius);
  Plot plot{.title = profile.has_rings ? "Profile in rings" : "Radial profile",
            .x_label = with_unit("radius", length.label),
            .y_label = with_unit(name, unit.label),
            .log_x = !profile.has_rings,
            .log_y = is_log,
            .x = middles_of(profile),
            .curves = std::move(curves)};
  for (double& x : plot.x) x *= length.factor;
  for (Plot::Curve& curve : plot.curves) {
    for (double& y : curve.y) y *= unit.factor;
  }
  return plot;
}

Plot density_chart(const RadialProfile& profile) {
  std::vector<Plot::Curve> curves;
  for (const Family family : all_families) {
    Values densities = densities_of(profile, family);
    if (std::ranges::max(densities) > 0)
      curves.push_back({std::string(name_of(family)), color_of(family), std::move(densities)});
  }
  if (curves.size() > 1) curves.push_back({"all", white, densities_of(profile, {})});
  return profile.has_rings ? chart(profile, "surface density", dimensions::surface_density, true, std::move(curves))
                           : chart(profile, "density", dimensions::density, true, std::move(curves));
}

Plot velocity_chart(const RadialProfile& profile) {
  Plot plot = chart(profile, "velocity", dimensions::velocity, false,
                    {{"v_circ", white, profile.circular_velocities},
                     {"v_phi", {120, 200, 255}, each(profile, &Shell::azimuthal_velocity)},
                     {"sigma_r", {255, 190, 100}, each(profile, &Shell::radial_dispersion)},
                     {"sigma_z", {240, 130, 190}, each(profile, &Shell::vertical_dispersion)}});
  if (plot.curves.empty() || plot.curves[0].name != "v_circ") return plot;
  // It belongs to the outer radii, and not to the middles.
  const double factor = plot.x.back() / middles_of(profile).back();
  plot.curves[0].x = each(profile, [&](const Shell& shell) { return shell.outer * factor; });
  return plot;
}

Plot mean_chart(const RadialProfile& profile, const ResolvedQuantity& quantity) {
  double least = infinity, most = -infinity;
  for (const double mean : profile.means) {
    least = std::fmin(least, mean);
    most = std::fmax(most, mean);
  }
  const bool is_log = !quantity.is_signed && least > 0 && most > 10 * least;
  return chart(profile, quantity.spoken, quantity.dimension, is_log, {{"mean", white, profile.means}});
}

}  // namespace

RadialProfile profile_sphere(const Master& master, const Settings& settings, Sphere sphere) {
  const Selection shown = selection_of(settings, master.source);
  RadialProfile profile{
      analyse<measure_profile>(master, settings, shown, sphere, settings.binning, settings.camera.spin_axis),
      {master.source.facts(settings).units, settings.style.units},
      settings.binning.cylinder};
  profile.circular_velocities = circular_velocities(master, settings, sphere, profile.shells);
  add_means(profile, master, settings, shown, sphere);
  return profile;
}

// Scripts take columns by their places too, so those that only some profiles have come last.
std::vector<Measured> RadialProfile::columns() const {
  std::vector<Measured> all;
  const auto add = [&](std::string name, const Dimension& dimension, Values values) {
    all.push_back(gauge.amount(std::move(name), std::move(values), dimension));
  };
  const auto add_densities = [&](const std::string& name, const Dimension& dimension, bool are_known) {
    const Values unknown(shells.size(), NAN);
    add(name, dimension, are_known ? densities_of(*this, {}) : unknown);
    for (const Family family : all_families)
      add(fmt::format("{}_{}", name, name_of(family)), dimension, are_known ? densities_of(*this, family) : unknown);
  };
  add("r", dimensions::length, middles_of(*this));
  add("r_inner", dimensions::length, each(*this, &Shell::inner));
  add("r_outer", dimensions::length, each(*this, &Shell::outer));
  add("count", {}, each(*this, [](const Shell& shell) { return static_cast<double>(shell.count); }));
  add("mass", dimensions::mass, each(*this, &Shell::mass));
  add("enclosed_mass", dimensions::mass, each(*this, &Shell::enclosed_mass));
  add_densities("density", dimensions::density, !has_rings);  // A ring has no height, and so no volume.
  add("v_r", dimensions::velocity, each(*this, &Shell::radial_velocity));
  add("sigma_r", dimensions::velocity, each(*this, &Shell::radial_dispersion));
  add("v_phi", dimensions::velocity, each(*this, &Shell::azimuthal_velocity));
  add("sigma_phi", dimensions::velocity, each(*this, &Shell::azimuthal_dispersion));
  add("sigma_z", dimensions::velocity, each(*this, &Shell::vertical_dispersion));
  add("v_circ", dimensions::velocity, circular_velocities);
  if (has_rings) add_densities("surface_density", dimensions::surface_density, true);
  if (quantity) add("mean", quantity->dimension, means);
  return all;
}

Plot RadialProfile::plot() const {
  Plot plot = density_chart(*this);
  plot.further.push_back(velocity_chart(*this));
  if (quantity) plot.further.push_back(mean_chart(*this, *quantity));
  std::erase_if(plot.further, [](const Plot& one) { return one.curves.empty(); });
  return plot;
}

}  // namespace hubble
