// Turns any snapshot into an atlas, within a limit of memory and with hardly more disk than the atlas takes.
//
// Each part is surveyed, which gives the top of its tree and the size of each bucket, the leaves of that top. Its
// particles are then dealt into their buckets' rows of the file. A bucket fits in memory, so one thread sorts it into
// cells, searches its neighbours and merges its levels. Last, the master joins the buckets' trees.
#pragma once

#include <string>

#include "atlas_writing/atlas_options.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

bool names_an_atlas(const std::string& path);  // By its ending.

// Collective. Writes every family within the region. The file is the same on any number of ranks and threads. It first
// refuses to replace a file that is no snapshot. That the path is none of the run's inputs is the caller's to check.
void write_atlas(const World& world, const Snapshot& snapshot, const AtlasOptions& options);

}  // namespace hubble
