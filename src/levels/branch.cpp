#include "levels/branch.hpp"

#include <utility>

#include "core/error.hpp"

namespace hubble::levels {
namespace {

// So most blocks have from a quarter to a half as many. Smaller ones would suit a view better, and take longer to plan.
constexpr size_t most_without_parent = 8192;
constexpr size_t most_siblings = 32;  // Cuts may leave cells with very few points.
constexpr size_t most_in_root = 64;

}  // namespace

Branch::Branch(Points cell, uint64_t place, BlockStore& store) : points_(std::move(cell)) {
  if (points_.size() == 0) return;
  tops_.emplace_back(block_of_cell(points_)).place = place;
  add_parents_while_large(store);
}

void Branch::join(Branch other, BlockStore& store) {
  if (other.empty()) return;
  tops_.insert(tops_.end(), other.tops_.begin(), other.tops_.end());
  points_.append(other.points_);
  add_parents_while_large(store);
}

std::pair<Block, Points> Branch::top(BlockStore& store) && {
  HUBBLE_CHECK(!empty(), "a branch of {} points has no block", points_.size());
  if (tops_.size() > 1) add_parent(store);
  return {tops_[0], std::move(points_)};
}

uint64_t Branch::finish(BlockStore& store) && {
  HUBBLE_CHECK(!empty(), "a tree of {} points has no block", points_.size());
  while (tops_.size() > 1 || points_.size() > most_in_root) {
    const size_t before = points_.size();
    add_parent(store);
    if (points_.size() >= before) break;
  }
  return store.keep_blocks(tops_);
}

void Branch::add_parent(BlockStore& store) {
  points_ = store.coarsen(points_);
  Block parent = block_above(tops_, points_);
  parent.place = store.keep_points(points_);
  parent.first_child = store.keep_blocks(tops_);
  tops_ = {parent};
}

void Branch::add_parents_while_large(BlockStore& store) {
  while (points_.size() > most_without_parent || tops_.size() > most_siblings) add_parent(store);
}

}  // namespace hubble::levels
