// What --info prints.
#pragma once

#include <string>

#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

enum class InfoStyle { text, json };

// Collective. Streams the snapshot once, in constant memory. Every rank gets the text, which ends with a newline.
std::string describe_snapshot(const World& world, const Snapshot& snapshot, InfoStyle style);

}  // namespace hubble
