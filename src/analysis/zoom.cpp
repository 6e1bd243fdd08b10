#include "analysis/zoom.hpp"

#include <algorithm>

#include "analysis/sums.hpp"
#include "core/narrow.hpp"
#include "dataset/quantities.hpp"

namespace hubble {
namespace {

using analysis::Moment;

Zoom zoom_with(const Moment& dark, const Moment& light) {
  const double heavy_count = dark.count - light.count;
  if (heavy_count < 0.5 || light.count < std::max(50.0, 0.01 * dark.count)) return {};
  const double light_mass = light.mass / light.count;
  if (!((dark.mass - light.mass) / heavy_count > 1.9 * light_mass)) return {};
  // The last digits of a mean depend on the order of its sum, and so on the ranks.
  return {with_float_digits(light_mass), light.mass / dark.mass};
}

// Tracers have no mass, and do not count. An atlas would have to be read to leave them out.
Moment dark_particles_in(const Subject& subject, Selection selection) {
  if (subject.pager == nullptr) selection.cuts = {{"mass", Comparison::greater, 0}};
  const Subject chosen = subject.with(std::move(selection));
  const analysis::Patches patches(chosen, {"mass"}, "Weighing the particles");
  return moment_within(subject.world(), patches, {Vec3{0}, infinity}, Vec3{0}, StandIns::rough);
}

}  // namespace

Zoom zoom_of(std::span<const double> dark_masses) {
  std::vector<double> masses(dark_masses.begin(), dark_masses.end());
  std::erase_if(masses, [](double mass) { return !(mass > 0); });
  if (masses.empty()) return {};
  std::ranges::sort(masses);
  // Unless many have the very least mass, the resolved particles have a spread of masses, which the lowest fifth marks.
  const size_t fair_number = std::max<size_t>(50, masses.size() / 100);
  const bool has_lightest_kind = fair_number < masses.size() && masses[fair_number] < 1.001 * masses.front();
  const double heaviest = 4 * masses[has_lightest_kind ? 0 : masses.size() / 5];
  Moment dark, light;
  for (const double mass : masses) {
    dark.add(mass, Vec3{0});
    if (mass <= heaviest) light.add(mass, Vec3{0});
  }
  Zoom zoom = zoom_with(dark, light);
  if (zoom.has_boundary()) zoom.resolved_mass = heaviest / highres_tolerance;
  return zoom;
}

Zoom zoom_of(const Subject& subject) {
  const Selection dark{.families = {Family::dark}};
  if (count_in(subject.shard.snapshot().info(), dark) == 0) return {};
  const Moment all = dark_particles_in(subject, dark);
  return zoom_with(all, dark_particles_in(subject, {.families = {}, .highres = true}));
}

}  // namespace hubble
