// One rank's particles, linked among themselves. The sets that result are pieces: a piece is a whole group, unless it
// has friends on other ranks. It is known by its root, which is the lowest place of its points in the tree.
#pragma once

#include <algorithm>
#include <span>

#include "space/fof/forest.hpp"
#include "space/fof/reach.hpp"
#include "space/point_tree.hpp"

namespace hubble::space {

class LinkedTree {
 public:
  LinkedTree() = default;
  // `linked` are the branches that a GPU has already linked within themselves, in their order. In place of a mass, each
  // of their points has the bits of its root's place in the tree. The progress advances by one step a leaf.
  LinkedTree(PointTree tree, const Reach& reach, std::span<const Node> linked, Progress& progress);

  const PointTree& tree() const { return tree_; }
  uint32_t root_of(uint32_t place) const { return std::min(links_[place].load(std::memory_order_relaxed), place); }
  uint32_t size_of(uint32_t root) const { return links_[root].load(std::memory_order_relaxed) - root + 1; }
  // If it is true, all the node's points are in one piece. They may also be so if it is false.
  bool is_whole(Node node) const { return is_whole_[node.number]; }

  // The root for each point, by its index. It frees the tree as it goes.
  Buffer<uint32_t> take_roots() &&;

  // A point's parent lies where its mass was, so that linking needs next to no memory beyond the tree's.
  struct Links {
    std::atomic_ref<uint32_t> operator[](uint32_t place) const {
      return std::atomic_ref(reinterpret_cast<uint32_t&>(leaves[place / Leaf::width].labels[place % Leaf::width]));
    }

    Leaf* leaves = nullptr;
  };

 private:
  void measure_pieces();

  PointTree tree_;
  Links links_;  // In the end each point's is its root, and a root's is raised by the number of the other members.
  Buffer<bool> is_whole_;
};

}  // namespace hubble::space
