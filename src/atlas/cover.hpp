// What a frame that does not wait can draw, while some of its blocks are still on the disk.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "atlas/stock.hpp"

namespace hubble::atlas {

// The chosen blocks of a frame, and all those above them.
class Cover {
 public:
  // The chosen blocks must be in the order of their trees.
  Cover(const Stock& stock, std::vector<const Node*> chosen);

  std::span<const Node* const> chosen() const { return chosen_; }
  std::span<const Node* const> nodes() const { return nodes_; }  // Each comes before those under it.

  // These take a flag for each of the nodes, which says whether it is at hand. The roots must be.
  // A chosen block that is missing gives way, with its siblings, to the nearest one above it that is at hand.
  std::vector<size_t> drawn(std::span<const uint64_t> at_hand) const;
  // The missing blocks, coarse ones first. Those that would only serve later frames come last, and with them the
  // blocks just outside the view: without these, one that came into view would take its siblings' detail away.
  std::vector<const Node*> wanted(std::span<const uint64_t> at_hand) const;
  bool is_complete(std::span<const uint64_t> at_hand) const;

 private:
  bool is_chosen(size_t index) const { return ends_[index] == index + 1; }
  bool add_drawn(size_t index, std::span<const uint64_t> at_hand, std::vector<size_t>& drawn) const;

  std::vector<const Node*> chosen_;
  std::vector<const Node*> nodes_;
  std::vector<size_t> ends_;  // For each node, the index after the last one under it.
  std::vector<const Node*> outside_;
};

}  // namespace hubble::atlas
