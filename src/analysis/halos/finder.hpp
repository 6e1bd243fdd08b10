// Finds haloes, and measures them. The catalogue has the same bits on any number of ranks and threads.
#pragma once

#include "analysis/subject.hpp"
#include "dataset/halo_search.hpp"
#include "io/halos/catalog.hpp"

namespace hubble {

// Both take all the particles of the subject's shard, whatever it selects.

// Friends-of-friends haloes, numbered from 0 by falling count and then by lowest id. Each group of the shard gets the
// quantity `halo`. Of the options, it takes the cache and the processor.
HaloCatalog find_halos(const Subject& subject, const HaloSearch& search, const SmoothingOptions& options);

// The same rows with their centres, masses, velocities and radii, which it works out from the stored quantity `halo`.
std::vector<Halo> measure_halos(const Subject& subject, const std::vector<Halo>& rows);

}  // namespace hubble
