// The two ways in which a GPU takes part in linking.
#pragma once

#include <functional>
#include <span>

#include "space/fof/linked_tree.hpp"
#include "space/fof/linking.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::space {

// For one rank whose particles all fit the GPU, and have been taken by it. The host needs no tree. The labels are cut
// into buffers of the given sizes.
Memberships link_taken(GpuSearch& gpu, std::span<const size_t> sizes, const Space& space, const Linking& linking);

// Builds and links the tree of points from allocate_points(). The GPU sorts and links its branches, each as large as
// it has room for, and the CPU then links those with one another. The progress advances by two steps a leaf.
LinkedTree link_in_batches(GpuSearch& gpu, Buffer<Point> points, size_t count, const Reach& reach, Progress& progress);

}  // namespace hubble::space
