// All the particles of one output, as the measurements of haloes take them.
#pragma once

#include <array>
#include <vector>

#include "analysis/zoom.hpp"

namespace hubble::halos {

struct Population {
  // Collective. Loads every family of the subject's shard, with its velocities.
  explicit Population(const Subject& subject);

  Subject subject;
  std::vector<Group*> groups;  // Every rank has the same list.
  Zoom zoom;
  double heaviest = 0;  // No particle has more mass,
  double fastest = 0;   // and no component of a velocity is larger.
  std::array<double, all_families.size()> family_mass{};

  const World& world() const { return subject.world(); }
  const SnapshotInfo& info() const { return subject.shard.snapshot().info(); }
  double mass() const;
};

bool has_velocities(const Group& group);

struct Weighed {
  uint64_t count = 0;
  double mass = 0;
};

// Collective. The particles that have mass. The result has the same bits on any number of ranks.
Weighed weigh(const Population& population, std::span<const Group* const> groups);

}  // namespace hubble::halos
