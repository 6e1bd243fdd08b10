// A block is some thousands of particles that lie together: a cell of real ones, or merged ones that stand for all the
// particles of its children. Drawing a block or drawing its children gives nearly the same picture.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "levels/points.hpp"

namespace hubble::levels {

struct Block {
  Box box;                   // Round the centres of the real particles under it.
  double most_h = 0;         // The largest h that is drawn, in it or under it.
  double amount = 0;         // The sum of the sizes of its amounts.
  uint64_t particles = 0;    // The real ones under it.
  uint64_t place = 0;        // Where its own points are kept. Only the owner of the tree reads this.
  uint64_t first_child = 0;  // Its children have consecutive numbers, from this one on.
  uint32_t children = 0;     // A cell of real particles has none.
  uint32_t count = 0;        // Of its own points.
  // What error_at() interpolates, for pixels of 1/2, 1/4 and so on of side(): first for kernels, then for points.
  static constexpr size_t scales = 12;
  std::array<float, 2 * scales> errors{};

  bool is_real() const { return children == 0; }
  double side() const { return largest(box.size()); }
  // The integral over the picture of the squared error that it leaves in a surface density, as a multiple of
  // (amount / side)^2, if it is drawn with kernels or as points. It is the same from all directions.
  double error_at(double pixel, bool with_kernels) const;
};

// Both leave `place` and `first_child` to the caller.
Block block_of_cell(const Points& real);
Block block_above(std::span<const Block> children, const Points& merged);

}  // namespace hubble::levels
