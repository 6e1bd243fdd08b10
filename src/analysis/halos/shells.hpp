// The particles in many spherical shells at once.
#pragma once

#include <vector>

#include "analysis/halos/bundles.hpp"
#include "analysis/halos/exact_sum.hpp"
#include "dataset/group.hpp"

namespace hubble::halos {

// Radii are squared. The particles beyond `inner2` and up to `outer2` are in it.
struct Shell {
  Vec3 center{0};
  double inner2 = -1;
  double summed2 = -1;  // Up to here only their total mass is wanted. It is given as if it lay at the inner radius.
  double outer2 = 0;
};

struct Neighbor {
  double distance2;
  int64_t mass;  // In the steps of a FixedPoint, and above 0.
};

// Not collective. This rank's particles in each shell, whose index stands for the halo.
std::vector<Yield<Neighbor>> neighbors_in(std::span<const Shell> shells, std::span<Group* const> groups, Vec3 period,
                                          const FixedPoint& masses);

}  // namespace hubble::halos
