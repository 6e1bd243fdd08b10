// Friends-of-friends groups among the caller's own particles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hubble/arrays.hpp"
#include "hubble/context.hpp"

namespace hubble {

struct FofOptions {
  uint64_t least_members = 1;    // The particles of smaller groups get the label -1.
  std::string backend = "auto";  // As the keyword of that name.
};

// Returns a label for each of this rank's particles. Two particles at most `link` apart are friends, and friends have
// the same label. The labels count from 0 without a gap, in no particular order, and mean the same on all ranks. Only
// the columns x, y and z are read, and the header's period. The call is collective, and the ranks must give the same
// `link`, header and `least_members`.
HUBBLE_API std::vector<int64_t> fof(const Context& context, const ParticleArrays& particles, double link,
                                    const ArrayHeader& header = {}, const FofOptions& options = {});

}  // namespace hubble
