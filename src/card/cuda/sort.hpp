#pragma once

#include <array>
#include <cstdint>

namespace hubble::card {

// Sorts pairs on the current GPU by the lower 63 bits of their keys, and keeps the order of equal ones. They start in
// the first of each two arrays. It returns the number of the arrays in which they end.
int sort_pairs(std::array<uint64_t*, 2> keys, std::array<uint32_t*, 2> values, uint32_t count);

}  // namespace hubble::card
