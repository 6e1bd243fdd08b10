// Builds a tree of blocks from the cells up. A block is made from its children's points alone, so a builder holds only
// the tops of the branches that are not yet joined, and can stream any number of cells.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "levels/block.hpp"
#include "levels/merging.hpp"

namespace hubble::levels {

// Where finished blocks go. Threads that build different branches call it at once.
class BlockStore {
 public:
  virtual ~BlockStore() = default;

  // The next level of a branch's points. A store that keeps several kinds of them can make all from the same clusters.
  virtual Points coarsen(const Points& fine) = 0;
  virtual uint64_t keep_points(const Points& merged) = 0;             // Returns their block's `place`.
  virtual uint64_t keep_blocks(std::span<const Block> siblings) = 0;  // Returns the number of the first.
};

// The blocks at the top of a stretch of neighbouring cells, which have no parent yet, with their points.
class Branch {
 public:
  Branch() = default;
  // One cell, which may be empty. `place` becomes that of its block.
  Branch(Points cell, uint64_t place, BlockStore& store);
  Branch(const Block& top, Points points) : tops_{top}, points_(std::move(points)) {}  // Takes up what top() gave.

  bool empty() const { return tops_.empty(); }
  // Takes in a neighbour. Join the two sides of each cut of a spatial tree, so that blocks are compact.
  void join(Branch other, BlockStore& store);
  // Puts one block at the top, and returns it with its points, to be joined elsewhere. The store has not got that
  // block.
  std::pair<Block, Points> top(BlockStore& store) &&;
  // Ends the tree in one small block, and returns its number. The branch must not be empty.
  uint64_t finish(BlockStore& store) &&;

 private:
  void add_parent(BlockStore& store);
  void add_parents_while_large(BlockStore& store);

  std::vector<Block> tops_;
  Points points_;
};

}  // namespace hubble::levels
