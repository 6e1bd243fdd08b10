// Planted particles, ready to be measured.
#pragma once

#include <algorithm>

#include "analysis/subject.hpp"
#include "core/random.hpp"
#include "support/planted.hpp"
#include "support/support.hpp"

namespace hubble::test {

struct Planted {
  explicit Planted(std::vector<PlantedPart> parts, Vec3 period = Vec3{0}, const World& ranks = world())
      : shard(ranks, plant(std::move(parts), period)), all{shard, {}, period} {}

  Shard shard;
  Subject all;
};

inline Vec3 in_unit_box(Random& random) { return Vec3{random.uniform(), random.uniform(), random.uniform()} - 0.5; }

// From a Hernquist halo, cut off at 10 scale radii.
inline Vec3 in_halo(Random& random, double scale) {
  const double root = std::sqrt(random.uniform()) * 10 / 11;
  return scale * root / (1 - root) * random.direction();
}

inline double distance(Vec3 a, Vec3 b, Vec3 period = Vec3{0}) { return glm::length(wrap(a - b, period)); }

// Half in a halo across the corner of the unit box, with varied masses, velocities, densities and ids.
inline PlantedPart mixture(size_t count, uint64_t seed, Family family) {
  Random random(seed);
  PlantedPart part{.family = family};
  for (size_t i = 0; i < count; ++i) {
    const Vec3 position = i % 2 == 0 ? in_unit_box(random) : wrap(0.49 + in_halo(random, 0.02), Vec3{1});
    part.add(position, family == Family::dark ? 2 : random.uniform(1, 3), 300.0 + 50.0 * random.direction());
    part.columns["density"].push_back(PlantedPart::single(random.uniform(1, 100)));
    part.columns["id"].push_back(static_cast<double>((seed << 40) + 3 * (count - i)));
  }
  return part;
}

}  // namespace hubble::test
