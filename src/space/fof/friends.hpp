// Exact friends-of-friends groups, among the particles of all ranks.
#pragma once

#include <span>

#include "parallel/world.hpp"
#include "space/cloud.hpp"
#include "space/fof/linking.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::space {

// Collective. The particles of `linked` are linked into groups, and each of `joining` then takes the group of its
// nearest linked particle, if that is a friend. A rank that gives a GPU has most of its linking done there.
Memberships find_friends(const World& world, std::span<const Cloud> linked, std::span<const Cloud> joining,
                         const Linking& linking, GpuSearch* gpu = nullptr);

}  // namespace hubble::space
