// Writes the checksums of a part's arrays, once their rows are final.
#pragma once

#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

// Takes the pieces that lie wholly in the bucket's rows, while the system still has them in memory.
void seal_bucket(const Draft& draft, const Population& population, const Bucket& bucket);

// Takes all other pieces: those that buckets share, and those of the merged points above the buckets.
void seal_rest(const Draft& draft, const Population& population);

}  // namespace hubble::atlas_writing
