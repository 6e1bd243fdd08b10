// The particles whose spheres of neighbours reach out of the part of space that they were searched in.
#pragma once

#include <span>
#include <vector>

#include "space/neighbors/search.hpp"

namespace hubble::space {

inline constexpr float past_rounding = 1.000001F;  // A sphere so much wider has the K-th particle strictly inside.

struct Crossings {
  std::vector<Probe> probes;
  std::vector<uint32_t> indices;               // Of those.
  std::vector<std::vector<Probe>> by_reached;  // For each box, the ones that reach it.
};

// Those of a node's particles that reach any of the boxes, of which some may be empty. The radii are 2h x `widening`.
Crossings find_crossings(const Space& space, const PointTree& tree, Node node, std::span<const Box> boxes,
                         std::span<const Estimate> estimates, float widening);

// Smooths them again, over both trees.
void smooth_again(const Query& query, const PointTree& tree, const PointTree& other, const Crossings& crossings,
                  std::span<Estimate> estimates);

}  // namespace hubble::space
