// Turns any snapshot into an atlas, within a limit of memory and with no other room on disk than the atlas's own.
//
// Each part is surveyed, which gives the top of its tree and the size of each bucket, the leaves of that top. Its
// particles are then dealt into their buckets' rows of the file. A bucket fits in memory, so one thread sorts it into
// cells, searches its neighbours and merges its levels. Last, the master joins the buckets' trees.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dataset/reading.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

struct AtlasOptions {
  std::string path;
  std::optional<std::vector<std::string>> keep;  // Stored quantities, besides those that every atlas has.
  uint64_t memory = 0;                           // For each rank; 0 for its share of half of what is free.
  uint64_t detail = 0;                           // Above 0, it is an overview of about so many particles.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, keep, memory, detail, load, smoothing, period);
  }
};

bool names_an_atlas(const std::string& path);  // By its ending.

// Collective. Writes every family within the region. The file is the same on any number of ranks and threads. It first
// refuses to replace a file that is no snapshot. That the path is none of the run's inputs is the caller's to check.
void write_atlas(const World& world, const Snapshot& snapshot, const AtlasOptions& options);

}  // namespace hubble
