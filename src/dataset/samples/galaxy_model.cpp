#include "dataset/samples/galaxy_model.hpp"

#include <numbers>

namespace hubble::galaxy {

void Clumps::add(const Clump& clump) {
  cumulative_.push_back(mass() + clump.body.mass);
  clumps_.push_back(clump);
}

const Clumps::Clump& Clumps::draw(Random& random) const {
  const auto found = std::lower_bound(cumulative_.begin(), cumulative_.end(), random.uniform() * mass());
  return clumps_[found - cumulative_.begin()];
}

double draw_mass(double least, double most, Random& random) { return 1 / random.uniform(1 / most, 1 / least); }

Particle in_clump(const Clumps::Clump& clump, const Motion& center, double time, Random& random) {
  const double radius = clump.body.draw_radius(random);
  const double omega = std::sqrt(gravity * clump.body.mass_within(radius) / (radius * radius * radius));
  return {
      .motion = center + circle(radius, omega, time, random), .density = clump.body.density(radius), .age = clump.age};
}

double contrast_of(const Pattern::Point& point) {
  return point.share * 2 * std::numbers::pi * gas_scale * gas_scale * std::exp(point.radius / gas_scale);
}

double disc_temperature(double contrast, Random& random) {
  const double thinness = 0.12 / contrast;
  const double temperature = 30 + 9e3 / (1 + contrast * contrast / 2) + 2e6 / (1 + 30 / std::pow(thinness, 3));
  return temperature * random.uniform(0.8, 1.2);
}

}  // namespace hubble::galaxy
