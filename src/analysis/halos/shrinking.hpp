// Finds the centres of many haloes at once, by shrinking a sphere on the members of each.
#pragma once

#include <vector>

#include "analysis/halos/bundles.hpp"
#include "core/geometry.hpp"

namespace hubble::halos {

struct Member {
  Vec3 position;
  double weight;  // Above 0.
};

// What is known of a halo's members beforehand.
struct Outline {
  uint64_t count = 0;
  Sphere around;  // It holds them all.
  double heaviest = 0;
};

// Collective. Returns each halo's centre, with twice the r.m.s. distance of its members from their centre of mass as
// the radius. Both are NaN for a halo without members. The bundles' items are put in another order.
std::vector<Sphere> shrink_spheres(const World& world, std::vector<Bundle<Member>> bundles,
                                   std::span<const Outline> outlines, Vec3 period);

}  // namespace hubble::halos
