#pragma once

#include "parallel/world.hpp"
#include "space/neighbors/search.hpp"

namespace hubble::space {

// The largest radius in each node of a tree that is not empty. The radii are by index.
Buffer<float> farthest_in_nodes(const PointTree& tree, std::span<const float> radius);

// Adds what the probes scatter to the densities of the tree's particles.
void scatter_probes(const Space& space, std::span<const Probe> probes, const PointTree& tree,
                    std::span<Estimate> estimates);

// Collective. Turns gather densities into the mean of those and the scatter ones. Advances by one step a leaf.
void make_symmetric(const World& world, const Space& space, const PointTree& tree, std::span<Estimate> estimates,
                    Progress& progress);

}  // namespace hubble::space
