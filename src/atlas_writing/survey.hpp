// The first pass over the source: it finds the top of a part's tree, and counts the particles in each of its leaves.
#pragma once

#include <optional>
#include <vector>

#include "atlas_writing/slice.hpp"
#include "core/progress.hpp"
#include "dataset/magnitudes.hpp"
#include "dataset/typical.hpp"
#include "space/sieve.hpp"

namespace hubble::atlas_writing {

// Particles that lie together in space and in the file, and that fit in memory.
struct Bucket {
  Rows rows;
  uint32_t leaf = 0;  // Of the top of the tree. Where no plane parts a heap of particles, several buckets share one.
  // What is set aside for its tree: in the table of blocks, among the merged points, and for its top in the scratch.
  Rows blocks, merged, crown;
  Box box;  // These two are known once it is sorted.
  uint32_t cells = 0;
};

struct Extent {
  Box box;
  Interval masses{infinity, -infinity};
  double lightest = infinity;  // Above 0.
  Magnitudes mass_sizes;

  void include(const Extent& other);
};

// A part of the atlas as it is being written. All but `places` is the same on all ranks.
struct Population : Contents {
  std::optional<space::Sieve<double>> sieve;
  uint32_t leaves = 1;
  std::vector<uint64_t> places;  // For each leaf, the row of the first of this rank's particles,
  std::vector<uint64_t> own;     // and their number.
  std::vector<Bucket> buckets;   // In the order of their rows. None is empty.
  Extent extent;
  Typical typical;

  uint64_t largest_bucket() const;
};

// Collective. Reads a few values of each array, and gives it the type that those need.
void guess_types(const Job& job, Contents& contents);
// Collective. Takes in what each rank has seen in the first arrays, and says whether a type has changed.
bool widen_types(const World& world, Contents& contents, const std::vector<Traits>& seen);

// Collective. `bytes_a_row` is what a bucket's particle takes in the steps to come. The progress counts rows of the
// source.
Population survey(const Job& job, Contents contents, uint64_t bytes_a_row, Progress& progress);

}  // namespace hubble::atlas_writing
