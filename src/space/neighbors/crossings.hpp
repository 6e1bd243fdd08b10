// The particles whose spheres of neighbours reach out of the part of space that they were searched in.
#pragma once

#include <span>
#include <vector>

#include "space/neighbors/search.hpp"

namespace hubble::space {

inline constexpr float past_rounding = 1.000001F;  // A sphere so much wider has the K-th particle strictly inside.

// A particle is named by its place in the tree, as in PointTree::point().
struct Crossings {
  std::vector<uint32_t> places;
  std::vector<std::vector<uint32_t>> by_reached;  // For each box, the ones that reach it.
};

// Fills in a probe for each place, with the radius 2h x `widening`.
void make_probes(const PointTree& tree, std::span<const uint32_t> places, std::span<const Estimate> estimates,
                 float widening, Probe* probes);

// Those of a node's particles that reach any of the boxes, of which some may be empty. The radii are 2h x `widening`.
Crossings find_crossings(const Space& space, const PointTree& tree, Node node, std::span<const Box> boxes,
                         std::span<const Estimate> estimates, float widening);

// Smooths them again, over both trees.
void smooth_again(const Query& query, const PointTree& tree, const PointTree& other, std::span<const uint32_t> places,
                  std::span<Estimate> estimates);

}  // namespace hubble::space
