// Sorts a bucket into cells, where it lies in the file.
#pragma once

#include <vector>

#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

inline constexpr uint64_t usual_cell = 3072;  // Four of them make one block of about the same size.
inline constexpr uint64_t largest_cell = 8192;

struct SortedCell {
  Rows rows;
  uint64_t leaf = 0;  // Of its bucket's tree. The cells of a heap share one.
  Box box;
};

inline uint32_t leaves_in(const Bucket& bucket) { return bucket.rows.pieces(usual_cell); }
inline uint64_t most_cells_in(const Bucket& bucket) { return leaves_in(bucket) + bucket.rows.count / largest_cell; }
uint64_t bytes_to_sort_a_row(const Contents& contents);

// It fills in the bucket's box and its number of cells. Those are kept in the place of its blocks until these are made.
void sort_bucket(const Draft& draft, const Population& population, Bucket& bucket);
std::vector<SortedCell> cells_of(const Draft& draft, const Population& population, const Bucket& bucket);

}  // namespace hubble::atlas_writing
