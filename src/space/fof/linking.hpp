// What a friends-of-friends search is asked, and what it answers.
#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "core/geometry.hpp"

namespace hubble::space {

inline constexpr const char* linking_task = "Linking friends";  // The name of its Progress.

struct Linking {
  double length = 0;           // Two particles are friends if they are at most this far apart.
  Vec3 period{0};              // An axis whose period is 0 is open.
  uint64_t least_members = 1;  // A group of fewer linked particles gets no label.
};

// The label of a particle whose group is too small, or that found no group to join.
inline constexpr int64_t no_group = -1;

// Labels run from 0 up to `group_count` without a gap, and mean the same on all ranks. The groups are the same on any
// number of ranks and on every back end, but the order of their labels is not.
struct Memberships {
  uint64_t group_count = 0;
  std::vector<Buffer<int64_t>> linked, joining;
};

}  // namespace hubble::space
