// Lets particles that are not linked themselves join the group of the nearest one that is.
#pragma once

#include <span>

#include "space/cloud.hpp"
#include "space/fof/numbering.hpp"

namespace hubble::space {

// What a rank knows once its particles are linked.
struct LinkedDomain {
  const LinkedTree& linked;
  const Numbering& numbering;
  const Space& space;
  const Reach& reach;
  std::span<const Box> domains;  // The bounds of each rank's tree.
};

// Collective. The labels for each cloud. Of several that are equally near, the one with the lowest x, then y, then z is
// taken, which depends neither on the particles' order nor on the ranks. The progress advances by one step a particle.
std::vector<Buffer<int64_t>> join(const World& world, std::span<const Cloud> clouds, const LinkedDomain& domain,
                                  Progress& progress);

}  // namespace hubble::space
