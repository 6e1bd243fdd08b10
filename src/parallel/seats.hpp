// Where the launcher has put the ranks of a node, and what follows from that. Nothing here asks the system.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/cores.hpp"

namespace hubble {

// A rank's place on its node.
struct Seat {
  int node = 0;
  CoreSet allowed;
  double cores = 1;  // Its share of those.
  int socket = 0;
  int gpus = 0;        // How many it sees.
  size_t gpu_set = 0;  // Equal on ranks that see the same ones.
};

// For each rank of a node, the one that leads its pool, which is the first in it. Ranks that see the same GPUs form one
// pool for each GPU, and those that see none each draw their own shard. Small pools gain little, and crowded ranks were
// hardly started for speed, so both stay apart too. A `wanted` number of pools overrides all that.
std::vector<size_t> leaders_of(std::span<const Seat> node, std::optional<int> wanted = {});

// What to tell the user if a node's ranks have fewer than half of its `available` cores, or else nothing.
std::string idle_cores_hint(std::span<const Seat> node, double available, std::string_view flag);

}  // namespace hubble
