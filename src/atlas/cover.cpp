#include "atlas/cover.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace hubble::atlas {

Cover::Cover(const Stock& stock, std::vector<const Node*> chosen) : chosen_(std::move(chosen)) {
  std::unordered_set<const Node*> met;
  std::vector<const Node*> way_up;
  for (const Node* node : chosen_) {
    way_up.clear();
    for (; node != nullptr && met.insert(node).second; node = stock.tree(node->part).parent(*node))
      way_up.push_back(node);
    nodes_.insert(nodes_.end(), way_up.rbegin(), way_up.rend());
  }
  ends_.resize(nodes_.size());
  for (size_t index = nodes_.size(); index-- > 0;) {
    size_t& end = ends_[index] = index + 1;
    while (end < nodes_.size() && nodes_[end]->depth > nodes_[index]->depth) end = ends_[end];
    if (is_chosen(index)) continue;
    for (const Node& child : stock.tree(nodes_[index]->part).children(*nodes_[index])) {
      if (!met.contains(&child)) outside_.push_back(&child);
    }
  }
}

bool Cover::add_drawn(size_t index, std::span<const uint64_t> at_hand, std::vector<size_t>& drawn) const {
  const size_t before = drawn.size();
  bool is_covered = !is_chosen(index);
  for (size_t child = index + 1; is_covered && child < ends_[index]; child = ends_[child])
    is_covered = add_drawn(child, at_hand, drawn);
  if (is_covered) return true;
  drawn.resize(before);
  drawn.push_back(index);
  return at_hand[index] != 0;
}

std::vector<size_t> Cover::drawn(std::span<const uint64_t> at_hand) const {
  std::vector<size_t> drawn;
  for (size_t root = 0; root < nodes_.size(); root = ends_[root]) {
    const bool is_covered = add_drawn(root, at_hand, drawn);
    HUBBLE_CHECK(is_covered, "the root of part {} is not at hand", nodes_[root]->part);
  }
  return drawn;
}

std::vector<const Node*> Cover::wanted(std::span<const uint64_t> at_hand) const {
  std::vector<size_t> lacks(nodes_.size() + 1);  // How many chosen blocks are missing before each node.
  for (size_t i = 0; i < nodes_.size(); ++i) lacks[i + 1] = lacks[i] + (is_chosen(i) && at_hand[i] == 0 ? 1 : 0);
  std::vector<const Node*> now, later = outside_;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    if (at_hand[i] == 0) (lacks[ends_[i]] > lacks[i] ? now : later).push_back(nodes_[i]);
  }
  std::ranges::stable_sort(now, {}, &Node::depth);
  std::ranges::stable_sort(later, {}, &Node::depth);
  now.insert(now.end(), later.begin(), later.end());
  return now;
}

bool Cover::is_complete(std::span<const uint64_t> at_hand) const {
  for (size_t i = 0; i < nodes_.size(); ++i) {
    if (is_chosen(i) && at_hand[i] == 0) return false;
  }
  return true;
}

}  // namespace hubble::atlas
