// The searches that run in vectors, on the best instruction set of the machine. All are exact.
#pragma once

#include <span>
#include <vector>

#include "space/neighbors/query.hpp"
#include "space/neighbors/results.hpp"
#include "space/point_tree.hpp"

namespace hubble::space {

// A particle and the radius of its sphere of neighbours.
struct Probe {
  Vec3 position;
  float radius;
  float mass;
};

inline constexpr size_t probes_a_task = 512;

// Smooths particles over the tree's own. It takes whole small branches: those that begin from the leaf `first` up to
// `end`.
void smooth_leaves(const Query& query, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates);

// Smooths again over both trees. Each probe's sphere must hold K particles.
void smooth_probes(const Query& query, const PointTree& tree, const PointTree& border, std::span<const Probe> probes,
                   std::span<Estimate> estimates);

// Appends the indices of each probe's K nearest particles, as far as they lie within its sphere.
void find_nearest(const Query& query, const PointTree& tree, std::span<const Probe> probes,
                  std::vector<uint32_t>& indices);

// Particles that spread their mass over their own spheres.
struct Sources {
  const PointTree& tree;
  std::span<const float> radius;    // By index.
  std::span<const float> farthest;  // The largest radius in each node.
};

// Adds the sum of mass x W(r, h) over the sources, each with its own h, to the densities of some leaves' particles.
void add_scattered(const Space& space, const Sources& sources, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates);

}  // namespace hubble::space
