#pragma once

#include <cstdint>
#include <vector>

#include "analysis/marks.hpp"

namespace hubble {

// Where the marked particles stand among all of a snapshot's, counted from 0 through its parts, and rising. It reads
// the ids alone, and is not collective: this process must be able to read them all.
std::vector<int64_t> places_of_marks(const Snapshot& snapshot, const Marks& marks);

}  // namespace hubble
