// A shard's groups in the forms that the searches of space/ take.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "space/cloud.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble {

std::vector<space::Cloud> clouds_of(std::span<const Group* const> groups);  // They borrow the groups.

// The columns of the groups that have particles. There are none if the particles are too many for the GPU, or if a
// position or a mass is not a column of floats.
std::optional<std::vector<space::ParticleColumns>> columns_for(const space::GpuSearch& gpu,
                                                               std::span<const Group* const> groups);

std::optional<int> gpu_that_holds(std::span<const Group* const> groups);

}  // namespace hubble
