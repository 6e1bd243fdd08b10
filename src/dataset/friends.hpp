// Friends-of-friends groups among a shard's particles.
#pragma once

#include <span>

#include "dataset/group.hpp"
#include "dataset/smoothing_options.hpp"
#include "parallel/world.hpp"
#include "space/fof/linking.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble {

// Collective. Throws unless the length is one that can be linked with, and all ranks ask for the same.
void check_linking(const World& world, const space::Linking& linking);

// Collective. As gpu_for_search(), but left to choose, it passes over a GPU that would be slower than the CPU.
std::unique_ptr<space::GpuSearch> gpu_for_linking(const World& world, Processor processor, uint64_t particles,
                                                  std::optional<int> holder);

// Collective. The particles of `linked`, on all ranks, are linked into friends-of-friends groups, and those of
// `joining` then take the group of their nearest linked particle. The result has a buffer for each entry of the two
// lists, in the order of its slots. It shows its progress, and can be cancelled.
space::Memberships find_friends(const World& world, std::span<const Group* const> linked,
                                std::span<const Group* const> joining, const space::Linking& linking,
                                Processor processor);

}  // namespace hubble
