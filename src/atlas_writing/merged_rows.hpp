// Between rows of the file and the points that levels are made of.
#pragma once

#include <vector>

#include "atlas_writing/draft.hpp"
#include "levels/clusters.hpp"
#include "levels/points.hpp"

namespace hubble::atlas_writing {

// Points are in units that are powers of two, in which the squares of lengths and the sums of masses stay finite. A
// particle without mass gets a negligible one, since it too must be in the tree.
//
// Their values stay here, so that joining branches does not copy them. A tree is built depth first, so they make a
// stack: the points that are merged or written are always the last that were read or merged.
class MergedRows {
 public:
  MergedRows(const Draft& draft, const Population& population);

  levels::Points read_real(Rows rows);
  void read_merged_values(Rows rows);  // The points themselves are more than the file keeps.
  void merge_values(const levels::Points& fine, const levels::Clusters& clusters, const levels::Points& coarse);
  void write_merged(uint64_t first, const levels::Points& points) const;
  double most_density(const levels::Points& points) const;

  void write_blocks(uint64_t first, std::vector<StoredBlock> blocks) const;

  // Whether all that was read is finite: h, and then each of a point's values.
  const std::vector<char>& is_finite() const { return is_finite_; }
  // The place of a column among those. It is past their end for one that has no means.
  size_t place_of(const io::atlas::Column& column) const;

 private:
  void push(size_t points);
  void read_values(const Array& array, Rows rows, size_t first);
  void write_values(const Array& array, Rows rows, size_t first) const;
  size_t start_of_last(size_t points) const { return held_ - points * width_; }

  const Draft& draft_;
  const io::atlas::PartLayout& layout_;
  double length_ = 1;
  double mass_ = 1;
  double massless_ = 0;
  std::vector<std::pair<std::string, size_t>> means_;  // Each array, and its place among a point's values.
  size_t width_ = 0;
  std::vector<char> is_finite_;
  std::vector<double> stack_;
  size_t held_ = 0;  // The rest of it is spare.
};

}  // namespace hubble::atlas_writing
