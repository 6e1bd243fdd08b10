// A cut such as halo==5 needs only that halo's rows, where the snapshot is stored in the order of its groups.
#pragma once

#include <optional>

#include "dataset/reading.hpp"
#include "dataset/selection.hpp"

namespace hubble {

// The group whose rows hold every particle that the selection takes, if there is one.
std::optional<StoredGroup> only_group_of(const Selection& selection, const Snapshot& snapshot);

// The share of the rows that is to be loaded. A sample of one group is as large as one of the whole snapshot.
double fraction_to_load(const LoadOptions& options, const Snapshot& snapshot);

}  // namespace hubble
