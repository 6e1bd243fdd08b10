// What the suites that time the friends-of-friends finder share.
#pragma once

#include <span>
#include <vector>

#include "dataset/arrays.hpp"
#include "dataset/shard.hpp"
#include "space/fof/linking.hpp"
#include "suite.hpp"

namespace hubble::bench {

// The --snapshot, if it is a periodic cube with one kind of particles. Otherwise the work is skipped, and it is null.
std::shared_ptr<const Snapshot> web_of(const Bench& bench, const std::string& work);

space::Linking usual_linking(const SnapshotInfo& web);  // At 0.2 of the mean spacing.

// Links a shard that has one group. The labels are by slot.
space::Memberships link_shard(const Shard& shard, const space::Linking& linking, Processor processor);

// Whether two lists of labels, which count from 0, make the same groups.
bool are_same_groups(std::span<const int64_t> one, std::span<const int64_t> other);

}  // namespace hubble::bench
