// The second pass over the source: it puts each particle among the rows of its bucket.
#pragma once

#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

// Collective. Within a leaf the particles keep the source's order. It returns false if it met values that their array's
// type cannot hold. It has then widened the type, and the file must be begun again. The progress counts rows of the
// source, each as `steps_a_row`.
bool deal(const Steps& steps, Population& population, Progress& progress, uint64_t steps_a_row);

}  // namespace hubble::atlas_writing
