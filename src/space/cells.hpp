// Sorts particles into compact, shuffled cells, which are the leaves of the tree that their group keeps.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "space/cell.hpp"
#include "space/tree.hpp"

namespace hubble::space {

struct CellLayout {
  std::vector<Cell> cells;      // Neighbours in this list are neighbours in space. None is empty.
  std::vector<uint16_t> turns;  // For each cell, its way down from the root: one bit a cut, the last cut lowest.
  Buffer<uint32_t> order;       // For each slot, the particle's index in the input.
};

// `density` may be empty. With it, the last cuts part dense particles from thin ones: such cells have one scale of h,
// and `max` can skip those that cannot win.
// `ranks` is the number that have each been dealt such a share of every region.
CellLayout make_cells(std::array<std::span<const float>, 3> position, std::span<const float> density, int ranks = 1);

// The tree of those cuts, without the branches that no particle took. Cells with equal turns are halved by number.
Tree tree_of_cells(std::span<const uint16_t> turns, const std::function<Box(uint32_t cell)>& bounds_of);

}  // namespace hubble::space
