// The particles whose spheres of neighbours reach into other ranks' domains. Both functions are collective.
#pragma once

#include "parallel/world.hpp"
#include "space/neighbors/search.hpp"

namespace hubble::space {

// Corrects estimates that were made from this rank's particles alone. Each sphere was too large, if anything, so it
// holds the true neighbours. The ranks that it reaches send the K nearest in it: however many particles lie just across
// a border, only few travel.
void complete_border(const World& world, const Query& query, const PointTree& tree, std::span<Estimate> estimates);

// Adds to each density what the particles of other ranks scatter there.
void scatter_across_border(const World& world, const Space& space, const PointTree& tree,
                           std::span<Estimate> estimates);

}  // namespace hubble::space
