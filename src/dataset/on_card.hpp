// Groups and columns that are made on a GPU, from a caller's arrays there. Only the summaries of their cells come to
// the host, until work on the CPU asks for a column's values. Nothing here is collective.
//
// Where a function returns nothing, the GPU cannot do the work, and it is done from the snapshot as for any other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "dataset/group.hpp"
#include "io/snapshot.hpp"

namespace hubble {

// The GPU that holds this rank's arrays, if the snapshot is of such arrays.
std::optional<int> gpu_of(const Snapshot& snapshot);

// A whole share with its positions, which must be on a GPU. They must be finite, and fit floats.
std::optional<Group> group_on_card(const Snapshot& snapshot, size_t part, const Share& share);

// Sets a column of such a group, and returns how many of its values are not finite.
std::optional<uint64_t> load_on_card(const Snapshot& snapshot, Group& group, const std::string& name);

// For a cut on a column of such a group, 1 for each particle that passes and 0 for the others.
std::optional<Field> verdict_on_card(const Snapshot& snapshot, const Group& group, const Cut& cut);

}  // namespace hubble
