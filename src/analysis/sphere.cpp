#include "analysis/sphere.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "analysis/center.hpp"
#include "analysis/motion.hpp"
#include "analysis/sums.hpp"
#include "core/error.hpp"

namespace hubble {
namespace {

using namespace analysis;

size_t family_of(const Patch& patch) { return static_cast<size_t>(patch.group().family()); }

std::vector<double> outer_radii(double radius, const Binning& binning) {
  HUBBLE_CHECK(binning.shells >= 1, "{} shells", binning.shells);
  const double innermost = binning.innermost > 0 ? binning.innermost : radius / (binning.linear ? binning.shells : 100);
  if (binning.shells > 1 && innermost >= radius) {
    throw usage_error("the innermost shell's radius, {:g}, must be below the sphere's, {:g}", innermost, radius);
  }
  std::vector<double> radii(binning.shells, radius);
  for (int i = 0; i + 1 < binning.shells; ++i) {
    const double along = static_cast<double>(i) / (binning.shells - 1);
    radii[i] = binning.linear ? std::lerp(innermost, radius, along) : innermost * std::pow(radius / innermost, along);
  }
  return radii;
}

// Sorts particles into shells or rings.
class Bins {
 public:
  Bins(const Subject& subject, Sphere sphere, const Binning& binning, Vec3 axis)
      : world_(subject.world()),
        sphere_(sphere),
        period_(subject.period),
        axis_(glm::normalize(axis)),
        are_rings_(binning.cylinder),
        radii_(outer_radii(sphere.radius, binning)),
        squares_(radii_) {
    for (double& square : squares_) square *= square;
  }

  Vec3 axis() const { return axis_; }
  double outer(size_t bin) const { return radii_[bin]; }

  // Collective. Calls add(patch, slot, outward, sums) for each particle, with the sums of its bin. `outward` leads to
  // the particle from the centre, or in a ring from the nearest point of the axis.
  template <class Sums, class Add>
  std::vector<Sums> sum(const Patches& patches, Add add) const {
    const Sphere reach{sphere_.center, are_rings_ ? infinity : sphere_.radius};
    const auto visit = [&](const Patch& patch, std::span<Sums> bins) {
      if (are_rings_ && misses_rings(patch.bounds())) return;
      patch.for_each_within(reach, period_, [&](size_t slot, Vec3 offset, double) {
        const Vec3 outward = are_rings_ ? from_axis(offset) : offset;
        const auto bin = std::ranges::upper_bound(squares_, glm::dot(outward, outward));
        if (bin != squares_.end()) add(patch, slot, outward, bins[bin - squares_.begin()]);
      });
    };
    const auto enters = [&](const Region& region) { return !are_rings_ || !misses_rings(region.box); };
    return sum_bins<Sums>(world_, patches, radii_.size(), visit, {reach, period_, {enters}});
  }

 private:
  Vec3 from_axis(Vec3 offset) const { return offset - glm::dot(offset, axis_) * axis_; }

  bool misses_rings(const Box& box) const {
    const double distance = glm::length(from_axis(wrap(box.middle() - sphere_.center, period_)));
    return distance > sphere_.radius + glm::length(box.high - box.low) / 2 &&
           is_in_one_image(box, sphere_.center, period_);
  }

  const World& world_;
  Sphere sphere_;
  Vec3 period_;
  Vec3 axis_;
  bool are_rings_;
  std::vector<double> radii_;
  std::vector<double> squares_;
};

// Weighted sums of a value and of its square.
struct Spread {
  double count = 0;
  double weight = 0;
  double sum = 0;
  double squares = 0;

  void add(double by, double value) {
    count += 1;
    weight += by;
    sum += by * value;
    squares += by * value * value;
  }
  double mean() const { return sum / weight; }
  double dispersion() const {
    const double variance = squares / weight - mean() * mean();
    return std::sqrt(variance < 0 || count == 1 ? 0 : variance);
  }
};

struct ShellSums {
  double count = 0;
  ByFamily<double> masses{};
  Spread radial, azimuthal, vertical;

  // A particle at the centre has no radial direction, and one on the axis no azimuthal one.
  void add_motion(double mass, Vec3 outward, Vec3 velocity, Vec3 axis) {
    const Vec3 forward = glm::cross(axis, outward);
    if (const double r = glm::length(outward); r > 0) radial.add(mass, glm::dot(velocity, outward) / r);
    if (const double r = glm::length(forward); r > 0) azimuthal.add(mass, glm::dot(velocity, forward) / r);
    vertical.add(mass, glm::dot(velocity, axis));
  }
};

}  // namespace

uint64_t SphereSums::count() const { return std::reduce(counts.begin(), counts.end()); }
double SphereSums::mass() const { return std::reduce(masses.begin(), masses.end()); }
double Shell::mass() const { return std::reduce(masses.begin(), masses.end()); }
double Shell::volume() const { return 4 * std::numbers::pi / 3 * (std::pow(outer, 3) - std::pow(inner, 3)); }
double Shell::area() const { return std::numbers::pi * (outer * outer - inner * inner); }

uint64_t count_selected(const Subject& subject) {
  return count_passing(subject.world(), Patches(subject, {}, "Counting particles"));
}

SphereSums measure_sphere(const Subject& subject, Sphere sphere) {
  struct Sums {
    ByFamily<Moment> families{};
    Motion motion;
  };
  const Movers movers(subject, "Measuring a sphere");
  const auto visit = [&](const Patch& patch, Sums& sums) {
    patch.for_each_within(sphere, subject.period, [&](size_t slot, Vec3 offset, double) {
      const double mass = patch.field(0)[slot];
      sums.families[family_of(patch)].add(mass, offset);
      if (const auto velocity = movers.velocity(patch, slot)) sums.motion.add(mass, offset, *velocity);
    });
  };
  const auto total = sum_all<Sums>(subject.world(), movers.patches(), visit, {sphere, subject.period});
  SphereSums sums;
  Vec3 weighted_offset{0};
  for (size_t family = 0; family < all_families.size(); ++family) {
    sums.counts[family] = static_cast<uint64_t>(total.families[family].count);
    sums.masses[family] = total.families[family].mass;
    weighted_offset += total.families[family].weighted_offset;
  }
  if (sums.mass() > 0) sums.center_of_mass = into_box(subject, sphere.center + weighted_offset / sums.mass());
  if (total.motion.moment.mass > 0) sums.velocity = total.motion.velocity();
  return sums;
}

std::vector<Shell> measure_profile(const Subject& subject, Sphere sphere, const Binning& binning, Vec3 axis) {
  const Bins bins(subject, sphere, binning, axis);
  const Vec3 rest = measure_sphere(subject, sphere).velocity.value_or(Vec3{0});
  const Movers movers(subject, "Measuring a profile");
  const auto add = [&](const Patch& patch, size_t slot, Vec3 outward, ShellSums& sums) {
    const double mass = patch.field(0)[slot];
    sums.count += 1;
    sums.masses[family_of(patch)] += mass;
    if (const auto velocity = movers.velocity(patch, slot))
      sums.add_motion(mass, outward, *velocity - rest, bins.axis());
  };
  std::vector<Shell> shells;
  Shell last;
  for (const ShellSums& sums : bins.sum<ShellSums>(movers.patches(), add)) {
    last = {.inner = last.outer,
            .outer = bins.outer(shells.size()),
            .count = static_cast<uint64_t>(sums.count),
            .masses = sums.masses,
            .enclosed_mass = last.enclosed_mass,
            .radial_velocity = sums.radial.mean(),
            .radial_dispersion = sums.radial.dispersion(),
            .azimuthal_velocity = sums.azimuthal.mean(),
            .azimuthal_dispersion = sums.azimuthal.dispersion(),
            .vertical_dispersion = sums.vertical.dispersion()};
    last.enclosed_mass += last.mass();
    shells.push_back(last);
  }
  return shells;
}

std::vector<double> mean_profile(const Subject& subject, Sphere sphere, const Binning& binning, Vec3 axis,
                                 const std::string& quantity, const std::string& weight) {
  const Bins bins(subject, sphere, binning, axis);
  const bool is_weighted = !weight.empty() && weight != "mass";
  std::vector<std::string> names{"mass", quantity};
  if (is_weighted) names.push_back(weight);
  const Patches patches(subject, names, "Averaging a profile");
  const auto add = [&](const Patch& patch, size_t slot, Vec3, Spread& spread) {
    const double by = patch.field(0)[slot] * (is_weighted ? patch.field(2)[slot] : 1), value = patch.field(1)[slot];
    if (std::isfinite(by) && std::isfinite(value)) spread.add(by, value);
  };
  std::vector<double> means(binning.shells);
  std::ranges::transform(bins.sum<Spread>(patches, add), means.begin(), &Spread::mean);
  return means;
}

std::vector<double> masses_within(const Subject& subject, Sphere sphere, Binning binning) {
  binning.cylinder = false;
  const Bins bins(subject, sphere, binning, {0, 0, 1});
  const Patches patches(subject, {"mass"}, "Weighing all families");
  struct Total {
    double mass = 0;
  };
  const auto add = [](const Patch& patch, size_t slot, Vec3, Total& total) { total.mass += patch.field(0)[slot]; };
  std::vector<double> masses(binning.shells);
  std::ranges::transform(bins.sum<Total>(patches, add), masses.begin(), &Total::mass);
  std::partial_sum(masses.begin(), masses.end(), masses.begin());
  return masses;
}

}  // namespace hubble
