#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/smoothed_fields.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble {

// Searches groups that were made on the GPU, and leaves the results there as columns. No particle comes to the host. It
// returns nothing if a position or a mass lies elsewhere, or if the particles are too many to be searched at once.
std::optional<std::vector<SmoothedFields>> smooth_on_card(space::GpuSearch& gpu, std::span<const Group* const> groups,
                                                          Vec3 period, size_t neighbors, bool symmetric);

}  // namespace hubble
