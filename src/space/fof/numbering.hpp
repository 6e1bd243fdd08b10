// Gives each group that is large enough its label, on all ranks alike.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "space/fof/borders.hpp"
#include "space/fof/linking.hpp"

namespace hubble::space {

// The groups that span ranks come first, and then each rank's own, in the order of their roots.
class Numbering {
 public:
  // Collective. The master sees all the bridges, but no particle.
  Numbering(const World& world, const LinkedTree& linked, std::span<const Bridge> bridges, uint64_t least_members);

  uint64_t group_count() const { return group_count_; }

  int64_t label_of(uint32_t root) const {
    const Roots& roots = by_leaf_[root / Leaf::width];
    const unsigned bit = 1U << root % Leaf::width;
    if ((roots.own & bit) != 0) return first_own_ + roots.own_before + std::popcount(roots.own & (bit - 1));
    return (roots.shared & bit) != 0 ? std::ranges::lower_bound(shared_, root, {}, &Shared::root)->label : no_group;
  }

  // A piece that has a bridge.
  struct Shared {
    uint32_t root;
    int64_t label;
  };

 private:
  // The points of a leaf that are roots: of groups that this rank has alone and that get a label, or of shared pieces.
  struct Roots {
    uint32_t own_before;  // In all the earlier leaves.
    uint16_t own;
    uint16_t shared;
  };

  uint64_t mark_roots(const LinkedTree& linked, uint64_t least_members);

  Buffer<Roots> by_leaf_;
  Buffer<Shared> shared_;  // By rising root.
  int64_t first_own_ = 0;
  uint64_t group_count_ = 0;
};

}  // namespace hubble::space
