#include "parallel/node_merge.hpp"

#include <algorithm>
#include <span>

namespace hubble {
namespace {

constexpr size_t run_pixels = 2048;  // The partial results of all levels then fit the first cache.

// A run of pixels on its way up a tree.
struct Ascent {
  Merge rule;
  std::span<const Links> links;
  const MapMemory& memory;
  ConstPlanes own;  // This rank's run.
  float* scratch;   // A run for each level.

  Planes run_of(int rank) const {
    return {memory.of_rank(rank) + (own.data - memory.data()), own.count, own.pixels, own.stride};
  }

  void merge_children(int rank, Planes into) const {
    for (const int child : links[rank].children) merge(rule, into, merged_below(child));
  }

  ConstPlanes merged_below(int rank) const {
    const Planes drawn = run_of(rank);
    if (links[rank].children.empty()) return drawn;
    const Planes partial{scratch + links[rank].level * own.count * run_pixels, own.count, own.pixels};
    for (int plane = 0; plane < own.count; ++plane) std::ranges::copy(drawn[plane], partial[plane].begin());
    merge_children(rank, partial);
    return partial;
  }
};

}  // namespace

NodeMerge::NodeMerge(int ranks_on_node) {
  for (size_t tree = 0; tree < tree_count; ++tree) {
    for (int rank = 0; rank < ranks_on_node; ++rank)
      links_[tree].push_back(links_of(rank, ranks_on_node, static_cast<int>(tree)));
  }
}

void NodeMerge::merge_chunk(Merge rule, const MapMemory& memory, ConstPlanes chunk, size_t tree) const {
  std::vector<float> scratch(links_[tree][0].level * chunk.count * run_pixels);
  for (size_t first = 0; first < chunk.pixels; first += run_pixels) {
    const Ascent ascent{rule, links_[tree], memory, chunk.part(first, run_pixels), scratch.data()};
    ascent.merge_children(0, ascent.run_of(0));
  }
}

}  // namespace hubble
