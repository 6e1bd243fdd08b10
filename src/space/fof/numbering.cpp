#include "space/fof/numbering.hpp"

#include "core/serial.hpp"
#include "core/threads.hpp"
#include "space/parcels.hpp"

namespace hubble::space {
namespace {

// Collective. The master gets those of all ranks, and the others none.
Buffer<Bridge> gather_bridges(const World& world, std::span<const Bridge> own) {
  std::vector<std::vector<Bridge>> lists(world.size());
  Parcels<Bridge> parcels;
  world.together([&] {
    lists[0].assign(own.begin(), own.end());
    parcels = wrap_up(lists);
  });
  return deliver(world, parcels).items;
}

std::vector<Piece> pieces_at_ends(std::span<const Bridge> bridges) {
  std::vector<Piece> pieces;
  for (const auto& [from, to] : bridges) pieces.insert(pieces.end(), {from, to});
  keep_each_once(pieces);
  return pieces;
}

// Tells each rank the labels of its pieces that have bridges, and counts the labels in `count`.
Parcels<Numbering::Shared> label_shared(std::span<const Bridge> bridges, int ranks, uint64_t least_members,
                                        uint64_t& count) {
  const std::vector<Piece> pieces = pieces_at_ends(bridges);
  const auto number_of = [&](Piece piece) { return std::ranges::lower_bound(pieces, piece) - pieces.begin(); };
  std::vector<uint32_t> parents(pieces.size());
  std::iota(parents.begin(), parents.end(), 0);
  const Forest<SharedWords> forest{{parents.data()}};
  serial_for(bridges.size(), [&](size_t i) { forest.unite(number_of(bridges[i].from), number_of(bridges[i].to)); });
  std::vector<uint64_t> sizes(pieces.size());
  for (uint32_t i = 0; i < pieces.size(); ++i) sizes[forest.root_of(i)] += pieces[i].size;

  Parcels<Numbering::Shared> labels{Buffer<Numbering::Shared>(pieces.size()), std::vector<uint64_t>(ranks)};
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    const uint32_t first = forest.root_of(i);
    int64_t label = labels.items[first].label;
    if (first == i) label = sizes[i] >= least_members ? static_cast<int64_t>(count++) : no_group;
    labels.items[i] = {pieces[i].root, label};
    ++labels.counts[pieces[i].rank];
  }
  return labels;
}

}  // namespace

Numbering::Numbering(const World& world, const LinkedTree& linked, std::span<const Bridge> bridges,
                     uint64_t least_members) {
  const Buffer<Bridge> all = gather_bridges(world, bridges);
  uint64_t shared_count = 0, own_count = 0;
  Parcels<Shared> labels;
  world.together([&] { labels = label_shared(all.span(), world.size(), least_members, shared_count); });
  shared_ = deliver(world, labels).items;
  world.together([&] { own_count = mark_roots(linked, least_members); });
  const std::vector<uint64_t> counts = world.all_gather(shared_count + own_count);
  first_own_ = static_cast<int64_t>(total(std::span(counts).first(world.rank())) + shared_count);
  group_count_ = total(counts);
}

// Returns the number of this rank's own groups.
uint64_t Numbering::mark_roots(const LinkedTree& linked, uint64_t least_members) {
  by_leaf_ = Buffer<Roots>(linked.tree().leaf_count());
  for (const Shared& piece : shared_) by_leaf_[piece.root / Leaf::width].shared |= 1U << piece.root % Leaf::width;
  parallel_ranges(by_leaf_.size(), 4096, [&](size_t begin, size_t end, int) {
    for (size_t leaf = begin; leaf < end; ++leaf) {
      unsigned kept = 0;
      for (uint32_t i = 0, size = linked.tree().leaf(leaf).size(); i < size; ++i) {
        const uint32_t place = leaf * Leaf::width + i;
        const bool is_root = linked.root_of(place) == place, is_large = linked.size_of(place) >= least_members;
        kept |= (is_root && is_large ? 1U : 0U) << i;
      }
      by_leaf_[leaf].own = kept & ~by_leaf_[leaf].shared;
    }
  });
  uint32_t count = 0;
  for (Roots& roots : by_leaf_) roots.own_before = std::exchange(count, count + std::popcount(roots.own));
  return count;
}

}  // namespace hubble::space
