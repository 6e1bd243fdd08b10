#include "analysis/spin.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "analysis/motion.hpp"
#include "core/error.hpp"
#include "core/log.hpp"

namespace hubble {
namespace {

using namespace analysis;

constexpr double fewest_particles = 16;

// The mass within any radius, from bins that are 1% thick or so: the leading bits of the squared radius as a float.
class EnclosedMass {
 public:
  EnclosedMass(const Subject& subject, Vec3 center) {
    const Patches patches(subject, {"mass"}, "Finding the half-mass radius");
    unit_ = std::max(largest(subject.bounds().size()), 1e-150);
    const Sphere sphere{center, subject.scope.radius};
    const auto visit = [&](const Patch& patch, std::span<Moment> bins) {
      patch.for_each_within(sphere, subject.period, [&](size_t slot, Vec3 offset, double squared) {
        bins[bin_of(squared)].add(patch.field(0)[slot], offset, patch.multiplicity());
      });
    };
    const auto is_far = [&](const Region& region) {
      return std::pow(largest(region.box.size()), 2) < distances_to(region.box, center, subject.period).nearest;
    };
    bins_ =
        sum_bins<Moment>(subject.world(), patches, count, visit, {sphere, subject.period, {.takes_stand_in = is_far}});
    for (size_t i = 1; i < count; ++i) {
      bins_[i].count += bins_[i - 1].count;
      bins_[i].mass += bins_[i - 1].mass;
      bins_[i].weighted_offset += bins_[i - 1].weighted_offset;
    }
  }

  double particles() const { return bins_.back().mass > 0 ? bins_.back().count : 0; }

  double within(double radius) const { return bins_[bin_of(radius * radius)].mass; }

  // The smallest radius that holds half of the mass within `reach` times itself.
  double half_mass_radius(double reach) const {
    for (size_t i = 1; i < count; ++i) {
      const double half = bins_[bin_of(std::pow(reach * edge(i + 1), 2))].mass / 2, inside = bins_[i].mass;
      if (inside < half || inside <= 0 || bins_[i].count < std::min(fewest_particles, particles() / 2)) continue;
      const double before = bins_[i - 1].mass;
      return before < half ? std::lerp(edge(i), edge(i + 1), (half - before) / (inside - before)) : edge(i + 1);
    }
    return unit_;
  }

  // The half-mass radii of the object at the centre, for ever shorter reaches. One that took in a neighbour is left
  // out, unless all did.
  std::vector<double> radii_of_object() const {
    std::vector<double> radii{half_mass_radius(20), half_mass_radius(5), half_mass_radius(2)};
    const auto own = std::ranges::find_if_not(radii, [&](double radius) { return is_lopsided(radius); });
    if (own != radii.end()) radii.erase(radii.begin(), own);
    return radii;
  }

 private:
  static constexpr int dropped_bits = 18;
  static constexpr size_t count = (size_t{255} << 23 >> dropped_bits) - 1;  // The last edge is finite.

  bool is_lopsided(double radius) const {
    const Moment& around = bins_[bin_of(4 * radius * radius)];
    return glm::length(around.weighted_offset / around.mass) > 0.4 * radius;
  }

  size_t bin_of(double squared) const {
    const auto scaled = static_cast<float>(squared / (unit_ * unit_));
    return std::min<size_t>(count - 1, std::bit_cast<uint32_t>(scaled) >> dropped_bits);
  }
  double edge(size_t bin) const {
    return unit_ * std::sqrt(double{std::bit_cast<float>(static_cast<uint32_t>(bin << dropped_bits))});
  }

  double unit_ = 1;
  std::vector<Moment> bins_;
};

bool has_any(const Subject& subject, FamilySet families) {
  return std::ranges::any_of(subject.shard.snapshot().info().parts,
                             [&](const Part& part) { return part.count > 0 && families.contains(part.family); });
}

Motion motion_within(const Subject& subject, FamilySet families, Sphere sphere) {
  if (!has_any(subject, families)) return {};
  const Subject tracers = subject.with({.families = families});
  if (!have_velocities(tracers)) {
    throw usage_error("{}: has no velocities, and so no spin; use rotate or quat",
                      subject.shard.snapshot().info().path);
  }
  const Movers movers(tracers, "Measuring the spin");
  const auto visit = [&](const Patch& patch, Motion& sum) {
    patch.for_each_within(sphere, subject.period, [&](size_t slot, Vec3 offset, double) {
      if (const auto velocity = movers.velocity(patch, slot)) sum.add(patch.field(0)[slot], offset, *velocity);
    });
  };
  return sum_all<Motion>(subject.world(), movers.patches(), visit, {sphere, subject.period});
}

Quat turn(double angle, Vec3 axis) { return {std::cos(angle / 2), std::sin(angle / 2) * axis}; }

}  // namespace

Quat Spin::face_on() const {
  const double sine = std::hypot(axis.x, axis.y);
  return turn(std::atan2(sine, axis.z), sine > 0 ? Vec3{axis.y, -axis.x, 0} / sine : Vec3{1, 0, 0});
}

Quat Spin::edge_on() const { return turn(-std::numbers::pi / 2, {1, 0, 0}) * face_on(); }

Core core_at(const Subject& subject, Vec3 center) {
  // A radius near the size of a periodic box is not a galaxy's: the mass of other objects has been counted.
  double too_large = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (subject.period[axis] > 0) too_large = std::min(too_large, subject.period[axis] / 10);
  }
  std::optional<Core> first;
  std::optional<Core> best;
  std::optional<EnclosedMass> of_best;
  for (const Family family : {Family::star, Family::gas, Family::dark}) {
    if (!has_any(subject, {family})) continue;
    EnclosedMass enclosed(subject.with({.families = {family}}), center);
    if (enclosed.particles() == 0) continue;
    const std::vector<double> radii = enclosed.radii_of_object();
    first = first.value_or(Core{family, radii.front()});
    for (const double radius : radii) {
      if (radius >= too_large || enclosed.particles() < 2 * fewest_particles) continue;
      // An earlier family gives way to a far more compact one in which it has next to no part.
      if (best && (radius > best->radius / 3 || of_best->within(radius) > 0.02 * enclosed.within(radius))) break;
      best = {family, radius};
      // A disc or a halo has 6% or more of its half mass within a quarter of that radius; a uniform sphere has 1.6%.
      if (enclosed.within(radius / 4) > 0.04 * enclosed.within(radius)) return *best;
      of_best = std::move(enclosed);
      break;
    }
  }
  if (first) return best.value_or(*first);
  throw usage_error("{}: has no gas, stars or dark matter with mass to take a radius from; give one",
                    subject.shard.snapshot().info().path);
}

Spin measure_spin(const Subject& subject, Vec3 center, std::optional<double> radius) {
  const std::string& path = subject.shard.snapshot().info().path;
  const Core core = radius ? Core{.radius = *radius} : core_at(subject, center);
  const Sphere sphere{center, std::min(core.radius, subject.scope.radius)};
  Motion motion = motion_within(subject, {Family::gas, Family::star}, sphere);
  if (core.family == Family::dark || motion.moment.count < fewest_particles) {
    // A few strays do not speak for the dark matter that they are in.
    const Motion dark = motion_within(subject, {Family::dark}, sphere);
    if (dark.moment.mass > 0 && (motion.moment.count < 2 || dark.moment.mass > 20 * motion.moment.mass)) {
      note_once("there are next to no gas or stars at the centre: the spin is the dark matter's");
      motion = dark;
    }
  }
  if (motion.moment.count < 2 || !(motion.moment.mass > 0)) {
    throw usage_error(
        "{}: too few particles lie within {:g} of the centre to give a spin; give a larger radius, or use "
        "center shrink first",
        path, sphere.radius);
  }
  // What rounding leaves of a uniform motion's angular momentum is no spin.
  if (!(glm::length(motion.spin()) > 1e-12 * sphere.radius * glm::length(motion.momentum))) {
    throw usage_error("{}: the particles within {:g} of the centre do not turn; use rotate or quat", path,
                      sphere.radius);
  }
  return {glm::normalize(motion.spin()), motion.velocity(), sphere.radius};
}

Spin measure_spin_inside(const Subject& subject, Sphere object, std::optional<double> radius) {
  Subject inside = subject;
  inside.scope = {object.center, radius.value_or(object.radius)};
  return measure_spin(inside, object.center, radius);
}

}  // namespace hubble
