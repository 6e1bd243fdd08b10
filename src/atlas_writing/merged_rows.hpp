// Between rows of the file and the points that levels are made of.
#pragma once

#include <vector>

#include "atlas_writing/draft.hpp"
#include "levels/points.hpp"

namespace hubble::atlas_writing {

// A point's values begin with the position and the density of its densest member. The components of the arrays whose
// means are kept follow.
inline constexpr size_t peak_density = 3;
inline constexpr size_t first_mean = 4;

// Points are in units that are powers of two, in which the squares of lengths and the sums of masses stay finite. A
// particle without mass gets a negligible one, since it too must be in the tree.
class MergedRows {
 public:
  MergedRows(const Draft& draft, const Population& population);

  size_t width() const { return width_; }
  // Values that are not finite become NaN, and are noted in is_finite().
  levels::Points read_real(Rows rows);
  levels::Points read_merged(Rows rows);
  void write_merged(uint64_t first, const levels::Points& points) const;
  void write_blocks(uint64_t first, std::vector<StoredBlock> blocks) const;

  const std::vector<char>& is_finite() const { return is_finite_; }  // For h, and then for each of a point's values.
  // The place of a column among those. It is past their end for one that has no means.
  size_t place_of(const io::atlas::Column& column) const;

 private:
  levels::Points read(const std::vector<Array>& arrays, Rows rows);
  void read_values(const Array& array, Rows rows, size_t first, levels::Points& points);
  void write_values(const Array& array, uint64_t row, size_t first, const levels::Points& points) const;

  const Draft& draft_;
  const io::atlas::PartLayout& layout_;
  double length_ = 1;
  double mass_ = 1;
  double massless_ = 0;
  std::vector<std::pair<std::string, size_t>> means_;  // Each array, and its place among the values.
  size_t width_ = first_mean;
  std::vector<char> is_finite_;
};

}  // namespace hubble::atlas_writing
