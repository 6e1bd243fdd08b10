// Smoothing lengths and densities from each particle's K nearest neighbours.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "dataset/reading.hpp"
#include "dataset/smoothed_fields.hpp"
#include "dataset/smoothing_options.hpp"
#include "parallel/world.hpp"

namespace hubble {

namespace space {
class GpuSearch;
}

// Collective. The GPU that this rank should give space::smooth() for so many particles on all ranks, or null. `holder`
// is the one on which its particles already lie.
std::unique_ptr<space::GpuSearch> gpu_for_search(const World& world, Processor processor, uint64_t particles,
                                                 std::optional<int> holder = {});

// Collective. `groups` are all those of one family, the same list on every rank; the result has an entry for each.
// It says that it searches, shows its progress, and reads and fills the cache that the options name.
std::vector<SmoothedFields> compute_smoothing(const World& world, std::span<const Group* const> groups, Vec3 period,
                                              const SmoothingOptions& options, const SnapshotInfo& info,
                                              const LoadOptions& load);

}  // namespace hubble
