#include "space/fof/borders.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "space/fof/leaf_friends.hpp"
#include "space/parcels.hpp"

namespace hubble::space {
namespace {

constexpr size_t leaves_a_round = 1 << 12;  // A rank sends no more and gets no more, unless the ranks are very many.

// A particle that looks for friends on another rank.
struct Envoy {
  Vec3 position;
  Piece piece;
};

// Of each two ranks, one sends and the other searches. Each rank has about as much of the one to do as of the other.
bool sends_to(size_t own, size_t other) { return own != other && (own < other) == ((own + other) % 2 == 1); }

std::vector<uint32_t> leaves_near(const PointTree& tree, const Box& domain, const Reach& reach) {
  std::vector<uint32_t> leaves;
  if (domain.empty()) return leaves;
  tree.walk([&](Node node) { return reach.touches(tree.box(node), domain); },
            [&](Node leaf) {
              leaves.push_back(leaf.first);
              return true;
            });
  return leaves;
}

// Takes up to `most` leaves off the list, and returns those of their points that are near the domain.
std::vector<Envoy> next_envoys(const LinkedTree& linked, uint32_t rank, std::vector<uint32_t>& leaves, size_t most,
                               const Box& domain, const Reach& reach) {
  std::vector<Envoy> envoys;
  for (; most > 0 && !leaves.empty(); --most, leaves.pop_back()) {
    const Leaf& leaf = linked.tree().leaf(leaves.back());
    for (size_t i = 0, size = leaf.size(); i < size; ++i) {
      const Vec3 position = leaf.position(i);
      if (!reach.touches(Box{position, position}, domain)) continue;
      const uint32_t root = linked.root_of(leaves.back() * Leaf::width + i);
      envoys.push_back({position, {rank, root, linked.size_of(root)}});
    }
  }
  return envoys;
}

// Adds the roots of the pieces that have a friend of the position, unless they are listed. They are few, since no two
// of those friends are friends of each other.
void add_pieces_near(const LinkedTree& linked, Vec3 position, const Reach& reach, std::vector<uint32_t>& roots) {
  const auto is_new = [&](uint32_t place) { return std::ranges::find(roots, linked.root_of(place)) == roots.end(); };
  const auto enters = [&](Node node) {
    return reach.touches(linked.tree().box(node), Box{position, position}) &&
           (!linked.is_whole(node) || is_new(node.first * Leaf::width));
  };
  linked.tree().walk(enters, [&](Node leaf) {
    for_each_bit(friends_in(linked.tree().leaf(leaf.first), position, reach), [&](uint32_t i) {
      if (const uint32_t place = leaf.first * Leaf::width + i; is_new(place)) roots.push_back(linked.root_of(place));
    });
    return true;
  });
}

void receive(const LinkedTree& linked, uint32_t rank, std::span<const Envoy> envoys, const Reach& reach,
             std::vector<Bridge>& bridges) {
  std::vector<std::vector<Bridge>> by_thread(thread_count());
  parallel_ranges(envoys.size(), 256, [&](size_t begin, size_t end, int thread) {
    std::vector<uint32_t> roots;  // Envoys from one piece mostly follow one another, and share what they have found.
    for (size_t i = begin; i < end; ++i) {
      if (i > begin && envoys[i].piece != envoys[i - 1].piece) roots.clear();
      const size_t known = roots.size();
      add_pieces_near(linked, envoys[i].position, reach, roots);
      for (const uint32_t root : std::span(roots).subspan(known))
        by_thread[thread].push_back({envoys[i].piece, {rank, root, linked.size_of(root)}});
    }
  });
  for (std::vector<Bridge>& some : by_thread) {
    keep_each_once(some);
    bridges.insert(bridges.end(), some.begin(), some.end());
  }
}

}  // namespace

std::vector<Bridge> find_bridges(const World& world, const LinkedTree& linked, std::span<const Box> domains,
                                 const Reach& reach) {
  const auto rank = static_cast<uint32_t>(world.rank());
  std::vector<std::vector<uint32_t>> waiting(domains.size());  // The leaves that are yet to go to each rank.
  world.together([&] {
    parallel_for(domains.size(), [&](size_t other, int) {
      if (sends_to(rank, other)) waiting[other] = leaves_near(linked.tree(), domains[other], reach);
    });
  });
  std::vector<Bridge> bridges;
  const size_t most_each = std::max<size_t>(leaves_a_round / domains.size(), 64);
  while (world.any(std::ranges::any_of(waiting, [](const auto& leaves) { return !leaves.empty(); }))) {
    Parcels<Envoy> envoys;
    world.together([&] {
      std::vector<std::vector<Envoy>> lists(domains.size());
      parallel_for(domains.size(), [&](size_t other, int) {
        lists[other] = next_envoys(linked, rank, waiting[other], most_each, domains[other], reach);
      });
      envoys = wrap_up(lists);
    });
    envoys = deliver(world, envoys);
    world.together([&] { receive(linked, rank, envoys.items.span(), reach, bridges); });
  }
  keep_each_once(bridges);
  return bridges;
}

}  // namespace hubble::space
