// What the ranks find out together before a search.
#pragma once

#include <span>

#include "parallel/world.hpp"
#include "space/cloud.hpp"

namespace hubble::space {

Box bounds_of(const World& world, std::span<const Cloud> clouds);  // Collective. Those of all ranks' particles.

// Collective. Throws if a node lacks the memory. The message names the work, and offers more nodes or `remedies`.
void refuse_if_too_large(const World& world, uint64_t bytes_a_rank, const char* work, const char* remedies);

}  // namespace hubble::space
