// The two trees that merge maps. Each carries every second chunk. The workers form a complete binary tree, whose root
// sends to the master: in the first tree in their own order, and in the second in the reverse one. So every worker is a
// leaf in one of them, and no rank receives more than one map.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <vector>

namespace hubble {

inline constexpr size_t tree_count = 2;

struct Links {
  std::optional<int> parent;
  std::vector<int> children;
  int level = 0;  // The lowest leaves have 0, and a parent has one more than its children.
};

inline Links links_of(int rank, int ranks, int tree) {
  // Seat s has the children 2s and 2s + 1. Seat 0 is the master's, and the mapping is its own inverse.
  const auto mirrored = [=](int seat) { return tree == 0 || seat == 0 ? seat : ranks - seat; };
  const auto depth_of = [](int seat) { return static_cast<int>(std::bit_width(static_cast<unsigned>(seat))); };
  const int seat = mirrored(rank);
  Links links{.level = depth_of(ranks - 1) - depth_of(seat)};
  if (seat > 0) links.parent = mirrored(seat / 2);
  for (const int child : {2 * seat, 2 * seat + 1}) {
    if (child > 0 && child < ranks) links.children.push_back(mirrored(child));
  }
  return links;
}

}  // namespace hubble
