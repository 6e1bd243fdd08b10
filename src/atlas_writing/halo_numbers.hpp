#pragma once

#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "parallel/world.hpp"

namespace hubble::atlas_writing {

// The halo of each particle that this rank writes, where the haloes were found and not read.
class HaloNumbers {
 public:
  // Collective. The ranks were dealt the particles in blocks, and now each gets the numbers of its own run of the next
  // part. The ranks' runs follow one another.
  void add_part(const World& world, std::span<const Group* const> groups, uint64_t first, uint64_t count);

  void read(size_t part, uint64_t first, std::span<double> numbers) const;

 private:
  struct Run {
    uint64_t first = 0;
    Buffer<float> numbers;
  };
  std::vector<Run> runs_;  // By part.
};

}  // namespace hubble::atlas_writing
