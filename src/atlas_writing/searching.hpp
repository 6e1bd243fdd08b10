// Finds h and the density where the source lacks them, one bucket at a time. They are those of dataset/smoothing.hpp.
#pragma once

#include <span>

#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

inline constexpr uint64_t bytes_to_search_a_row = 110;

// In these, `family` has all the parts of one family.

// Gives the searched arrays types that hold whatever the search may find.
void choose_searched_types(std::span<Population* const> family);

// What the search keeps beyond the end of the file.
uint64_t scratch_bytes(std::span<Population* const> family, const SmoothingOptions& options);

// Collective. All buckets are sorted. The progress counts their rows, each as `steps_a_row`.
void search_family(const Steps& steps, std::span<Population* const> family, uint64_t scratch_offset, Progress& progress,
                   uint64_t steps_a_row);

}  // namespace hubble::atlas_writing
