// Finds the pieces of different ranks that are friends.
#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <vector>

#include "parallel/world.hpp"
#include "space/fof/linked_tree.hpp"

namespace hubble::space {

struct Piece {
  uint32_t rank;
  uint32_t root;
  uint32_t size;

  auto operator<=>(const Piece&) const = default;
};

// Two pieces that are in one group.
struct Bridge {
  Piece from, to;

  auto operator<=>(const Bridge&) const = default;
};

// It sorts them too.
template <class T>
void keep_each_once(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Collective. `domains` has the bounds of each rank's tree. Each bridge is found once, by one of its two ranks. The
// particles near a border travel in rounds of a bounded size, however long the linking length is.
std::vector<Bridge> find_bridges(const World& world, const LinkedTree& linked, std::span<const Box> domains,
                                 const Reach& reach);

}  // namespace hubble::space
