// Friends-of-friends groups among a caller's own positions. No shard is made of them, so doubles keep all their digits.
#pragma once

#include "dataset/arrays.hpp"
#include "dataset/smoothing_options.hpp"
#include "space/fof/linking.hpp"

namespace hubble {

// Collective. The labels of this rank's particles of the first set, in their order. The period is the linking's.
Buffer<int64_t> find_friends(const World& world, const ArraySnapshot& arrays, const space::Linking& linking,
                             Processor processor);

}  // namespace hubble
