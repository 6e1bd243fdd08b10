// Merges the ranks' maps up a complete binary tree, in a pipeline of chunks.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>

#include "parallel/map_memory.hpp"
#include "parallel/merge.hpp"
#include "parallel/world.hpp"

namespace hubble {

struct TreeOptions {
  size_t chunk_bytes = size_t{128} << 10;
  bool fast = false;  // Values travel as 16-bit logarithms; depths keep 32 bits.

  bool operator==(const TreeOptions&) const = default;
};

class ReductionTree {
 public:
  explicit ReductionTree(World world);
  ~ReductionTree();

  // Collective. Where ranks share a node, it tries to give them memory for the next map that they can all reach.
  void offer_memory(MapMemory& memory, size_t floats, const TreeOptions& options = {});

  // Collective. Leaves the merged planes on the master, and spoils them on the workers.
  // A rank that failed to draw passes its `failure`, and its planes need only the right count and length, with
  // no data. The master then throws that error, once all chunks are in. Workers never throw it.
  // If the planes lie in `memory` and that is shared, each node first merges its ranks' maps there, and only its first
  // rank sends messages.
  void reduce(Merge rule, Planes planes, const TreeOptions& options = {}, const std::exception_ptr& failure = nullptr,
              const MapMemory* memory = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
