// The sorted particles of one family in the file, as one neighbour search sees them: in its units, and folded.
#pragma once

#include <span>
#include <vector>

#include "atlas_writing/sorting.hpp"
#include "dataset/search_units.hpp"
#include "space/neighbors/search.hpp"

namespace hubble::atlas_writing {

// A bucket of one of the family's parts.
struct District {
  const Population* population = nullptr;
  const Bucket* bucket = nullptr;
  Box box;
  uint64_t first_in_family = 0;  // Of its part's first row.
};

class Neighborhood {
 public:
  Neighborhood(std::span<const Population* const> family, const SearchUnits& units, const AtlasOptions& options);

  const SearchUnits& units() const { return units_; }
  const space::Query& query() const { return query_; }
  const space::Space& space() const { return query_.space; }
  const std::vector<District>& districts() const { return districts_; }
  size_t most_held() const { return most_held_; }  // Of other buckets' particles, at one time.

  std::vector<SortedCell> cells(const Draft& draft, const District& district) const;
  void read(const Draft& draft, const District& district, Rows rows, std::span<space::Point> points) const;
  space::PointTree tree(const Draft& draft, const District& district) const;  // Its indices count the bucket's rows.

 private:
  Vec3 scaled(Vec3 position) const;
  Box scaled(const Box& box) const { return {scaled(box.low), scaled(box.high)}; }
  space::Query query_for(std::span<const Population* const> family, const AtlasOptions& options) const;

  SearchUnits units_;
  double per_length_;
  space::Query query_;
  std::vector<District> districts_;
  size_t most_held_ = 0;
};

// Corrects estimates that were made from a bucket's own particles. Each sphere was too large, if anything, so the true
// neighbours lie in the cells that it reaches.
void complete_border(const Draft& draft, const Neighborhood& neighborhood, const District& district,
                     const space::PointTree& tree, std::span<space::Estimate> estimates);

}  // namespace hubble::atlas_writing
