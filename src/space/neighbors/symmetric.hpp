// The symmetric estimator on the CPU.
#pragma once

#include "space/neighbors/search.hpp"

namespace hubble::space {

// The largest radius in each node of a tree that is not empty. The radii are by index.
Buffer<float> farthest_in_nodes(const PointTree& tree, std::span<const float> radius);

// Adds what some particles from elsewhere scatter onto those of a node.
void scatter_probes(const Space& space, std::span<const Probe> probes, const PointTree& tree, Node node,
                    std::span<Estimate> estimates);

// Replaces each density by the mean of itself and what the tree's particles scatter there. The progress advances by one
// step a particle.
void make_symmetric(const Space& space, const PointTree& tree, std::span<Estimate> estimates, Progress& progress);

}  // namespace hubble::space
