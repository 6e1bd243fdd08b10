// The trees of an atlas. They may be far larger than memory, so they are read, and checked, as they are walked.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/error.hpp"
#include "io/atlas/atlas.hpp"
#include "levels/choice.hpp"

namespace hubble::atlas {

using io::atlas::Atlas;

// A block that has been checked against its parent.
struct Node : io::atlas::StoredBlock {
  size_t part = 0;
  uint64_t number = 0;
  uint32_t depth = 0;
};

// Both throw a data error unless the blocks stand for exactly the particles that they should. They keep nothing, and
// are safe on any thread.
Node read_root(const Atlas& atlas, size_t part);
std::vector<Node> read_children(const Atlas& atlas, const Node& parent);

// `flaw` ends the sentence "block 12 of the gas ...".
Error damage_in(const Atlas& atlas, const Node& node, std::string_view flaw);

// One part's tree, with the nodes that frames have lately used.
class Tree final : public levels::BlockTree {
 public:
  Tree(const Atlas& atlas, size_t part);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  uint64_t root() const override { return root_.number; }
  const Node& block(uint64_t number) const override;
  std::span<const Node> children(const Node& parent) const;
  const Node* parent(const Node& node) const;  // Null for the root.

  // Forgets all but the root if the nodes take more than this. No reference to one may be in use.
  void trim(uint64_t bytes);

 private:
  struct Known {
    const Node* node = nullptr;
    const Node* parent = nullptr;
  };

  void meet(const Node& node) const;

  const Atlas& atlas_;
  Node root_;
  mutable std::unordered_map<uint64_t, Known> known_;  // It has a node's number as soon as the parent has been read.
  mutable std::unordered_map<uint64_t, std::vector<Node>> children_;  // By the parent's number.
};

}  // namespace hubble::atlas
