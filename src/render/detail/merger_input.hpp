#pragma once

#include <array>
#include <vector>

#include "dataset/range_filter.hpp"
#include "levels/merging.hpp"

namespace hubble {

// The particles of one group, as merging reads them. It shares the group's columns, and may outlive the group.
struct MergerInput {
  std::array<Field, 3> position, residual;
  bool has_residuals = false;
  Field mass, weight, h;
  std::vector<RangeFilter> filters;
  std::vector<Field> values;  // Those of Merger::carried().
  levels::Merging merging = levels::Merging::mean;
  bool strews = false;  // See levels/strewing.hpp.

  // Those of a cell that are drawn. `number` is its place among the group's cells.
  levels::Points points_of(Cell cell, size_t number) const;
};

}  // namespace hubble
