// Smoothing lengths and densities from each particle's K nearest neighbours, on whichever ranks those are.
#pragma once

#include <span>
#include <vector>

#include "parallel/world.hpp"
#include "space/cloud.hpp"
#include "space/neighbors/gpu_search.hpp"
#include "space/neighbors/results.hpp"

namespace hubble::space {

inline constexpr const char* searching_task = "Finding neighbours";  // The name of its Progress.

// Collective. The clouds of all ranks are one set of particles, of at least K; the result has an entry for each cloud.
// With `symmetric`, a density is the mean of what a particle gathers in its own sphere and what the others scatter.
// A rank that gives a GPU has most of its work done there. The results are the same.
std::vector<Smoothed> smooth(const World& world, std::span<const Cloud> clouds, Vec3 period, size_t neighbors,
                             bool symmetric, GpuSearch* gpu = nullptr);

}  // namespace hubble::space
