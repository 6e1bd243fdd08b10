// Merges the maps of one node's ranks where they lie, in the memory that they share.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "parallel/map_memory.hpp"
#include "parallel/merge.hpp"
#include "parallel/tree_shape.hpp"

namespace hubble {

// One rank takes a chunk all the way up its tree, so no rank waits for another, and the partial results stay in its
// cache. They meet in the order in which messages would, and so give the same bits.
class NodeMerge {
 public:
  explicit NodeMerge(int ranks_on_node);

  // `chunk` is a part of this rank's planes in `memory`. The same part of every rank's is merged into the first rank's.
  void merge_chunk(Merge rule, const MapMemory& memory, ConstPlanes chunk, size_t tree) const;

 private:
  std::array<std::vector<Links>, tree_count> links_;
};

}  // namespace hubble
