// Makes the next coarser level of some points.
#pragma once

#include "levels/clusters.hpp"
#include "levels/points.hpp"

namespace hubble::levels {

// What is left of a cluster. Each kind keeps the sum of the amounts.
enum class Merging {
  mean,     // One point with its centre, its scatter and the mean of each value, all weighted by the amounts.
  spread,   // The same as width + 1 points at one place, whose values also have the cluster's covariance.
  largest,  // The member whose first value is the largest.
  any,      // A member that is picked at random, in proportion to the amounts.
};

Points merge(const Points& fine, const Clusters& clusters, Merging merging);

inline constexpr size_t points_a_merger = 4;

// Clusters and merges, which leaves about one point in `ratio`. There must be a point.
Points coarsen(const Points& fine, Merging merging, size_t ratio = points_a_merger);

}  // namespace hubble::levels
