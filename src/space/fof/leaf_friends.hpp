// Finds the friends in a leaf, in vectors.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "space/fof/reach.hpp"
#include "space/leaf.hpp"

namespace hubble::space {

using LeafMask = uint32_t;  // Bit i stands for point i of a leaf.

template <class Body>
void for_each_bit(LeafMask mask, Body body) {
  for (; mask != 0; mask &= mask - 1) body(static_cast<uint32_t>(std::countr_zero(mask)));
}

LeafMask friends_in(const Leaf& leaf, Vec3 position, const Reach& reach);

// Returns the points of `own` that have friends in `other`, and sets their entries of `friends` to those.
LeafMask pair_up(const Leaf& own, const Box& own_box, const Leaf& other, const Box& other_box, const Reach& reach,
                 std::array<LeafMask, Leaf::width>& friends);

}  // namespace hubble::space
