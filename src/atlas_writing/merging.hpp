// Builds a part's tree of blocks, with its merged points.
#pragma once

#include <vector>

#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

// Adds the arrays of merged points to the layout, and sets aside rows for each bucket and for the top of the tree.
void lay_out_levels(Population& population);

// What is left of a bucket once its tree is written.
struct Crown {
  StoredBlock block;            // It is not in the table yet, where it will lie beside its siblings.
  std::vector<char> is_finite;  // As MergedRows has it.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(block, is_finite);
  }
};

uint64_t bytes_to_merge(const Population& population);  // One bucket.
// The crowns' points wait beyond the end of the file, with all their digits.
uint64_t scratch_bytes(const Population& population);

// The bucket is sorted, and has h and the density.
Crown merge_bucket(const Draft& draft, const Population& population, const Bucket& bucket, uint64_t scratch_offset);

// Writes the top of the tree, and notes in the layout which quantities are finite.
void join_buckets(const Draft& draft, Population& population, std::span<const Crown> crowns, uint64_t scratch_offset);

}  // namespace hubble::atlas_writing
