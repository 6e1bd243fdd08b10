// Friends-of-friends groups among a caller's own positions. No shard is made of them, so doubles keep all their digits.
#pragma once

#include "dataset/arrays.hpp"
#include "dataset/smoothing_options.hpp"
#include "space/fof/linking.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble {

// Collective. The labels of this rank's particles of the first set, in their order. The period is the linking's.
Buffer<int64_t> find_friends(const World& world, const ArraySnapshot& arrays, const space::Linking& linking,
                             Processor processor);

// A step of that on one rank. The GPU takes all the particles, from its own memory if they lie there.
space::Space hand_over(const ArraySnapshot& arrays, Vec3 period, space::GpuSearch& gpu);

}  // namespace hubble
