// Makes the most of the cores that a launcher gave. Threads share their particles and their map, and ranks do not, so
// many ranks on one GPU form a *pool*: its first rank works with a thread for each of their cores, and
// the others rest until the run ends.
#pragma once

#include <optional>

#include "parallel/world.hpp"

namespace hubble {

// Collective. The world of the ranks that work, or nothing on one that rests. Ranks stay apart if any of them says so,
// or if OpenMP's variables have laid out the threads. It also tells the user of a binding that leaves most cores idle.
std::optional<World> pool_ranks(const World& launched, bool stays_apart);

// The size of the world that this one was pooled from, or else its own.
int launched_ranks(const World& world);

}  // namespace hubble
