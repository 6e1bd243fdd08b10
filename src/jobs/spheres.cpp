#include "jobs/spheres.hpp"

#include <fmt/core.h>

#include "jobs/analyse.hpp"
#include "session/framing.hpp"

namespace hubble {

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

}  // namespace hubble
