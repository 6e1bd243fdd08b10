#pragma once

#include "parallel/world.hpp"

namespace hubble {

// The milliseconds that maps have so far taken to reach the master, each from its first chunk to its last. That leaves
// out the wait for ranks that were still drawing, and so tells how fast the network is.
double travel_ms(const World& world);

}  // namespace hubble
