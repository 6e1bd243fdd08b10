// The tree of a neighbour search, from the trees that the particles already have.
#pragma once

#include <span>

#include "space/cloud.hpp"

namespace hubble::space {

// The clouds' folded points in the order of their indices, with room for a PointTree's padding.
Buffer<Point> points_of(std::span<const Cloud> clouds, const Space& space);

// Carries the largest cloud's tree on below its cells. The particles of the other clouds are first sent down its
// planes, since trees that overlap would each have to be walked. There must be a particle.
PointTree refine(std::span<const Cloud> clouds, const Space& space, Progress* progress = nullptr);

}  // namespace hubble::space
