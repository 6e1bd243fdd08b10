#include "space/neighbors/borders.hpp"

#include <algorithm>
#include <atomic>

#include "core/cancel.hpp"
#include "core/threads.hpp"
#include "space/neighbors/crossings.hpp"
#include "space/neighbors/symmetric.hpp"
#include "space/parcels.hpp"

namespace hubble::space {
namespace {

struct Border {
  std::vector<uint32_t> own;  // The places of the particles that reach out.
  Parcels<Probe> foreign;     // The other ranks' probes that reach into this domain.
};

Border exchange_border(const World& world, const Space& space, const PointTree& tree,
                       std::span<const Estimate> estimates, float widening) {
  std::vector<Box> domains = world.all_gather(tree.bounds());
  domains[world.rank()] = {};
  Border border;
  Parcels<Probe> outgoing;
  world.together([&] {
    Crossings crossings = find_crossings(space, tree, tree.root(), domains, estimates, widening);
    for (const std::vector<uint32_t>& places : crossings.by_reached) outgoing.counts.push_back(places.size());
    outgoing.items = Buffer<Probe>(outgoing.size());
    Probe* next = outgoing.items.data();
    for (const std::vector<uint32_t>& places : crossings.by_reached)
      make_probes(tree, places, estimates, widening, std::exchange(next, next + places.size()));
    border.own = std::move(crossings.places);
  });
  border.foreign = deliver(world, outgoing);
  return border;
}

// The particles that one rank's probes need, each once. `wanted` has a zero for each particle, before and after.
std::vector<Point> answer(const Query& query, const PointTree& tree, std::span<const Probe> probes,
                          Buffer<uint8_t>& wanted) {
  parallel_ranges(probes.size(), probes_a_task, [&](size_t begin, size_t end, int) {
    std::vector<uint32_t> indices;
    find_nearest(query, tree, probes.subspan(begin, end - begin), indices);
    for (const uint32_t index : indices) std::atomic_ref(wanted[index]).store(1, std::memory_order_relaxed);
  });
  Box from;
  double reach = 0;
  for (const Probe& probe : probes) {
    from.include(probe.position);
    reach = std::max<double>(reach, probe.radius * past_rounding);
  }
  std::vector<Point> points;
  const auto enters = [&](Node node) { return reach > 0 && query.space.gap2(tree.box(node), from) < reach * reach; };
  tree.walk(enters, [&](Node node) {
    if (node.first % 4096 == 0) cancellation_point();
    const Leaf& leaf = tree.leaf(node.first);
    for (size_t i = 0, size = leaf.size(); i < size; ++i) {
      if (std::exchange(wanted[leaf.labels[i].index], 0) != 0) points.push_back(leaf.point(i));
    }
    return true;
  });
  return points;
}

Parcels<Point> answer_all(const Query& query, const PointTree& tree, const Parcels<Probe>& probes) {
  Buffer<uint8_t> wanted(tree.size());
  std::vector<std::vector<Point>> answers;
  size_t start = 0;
  for (const uint64_t count : probes.counts) {
    answers.push_back(answer(query, tree, probes.items.span().subspan(start, count), wanted));
    start += count;
  }
  return wrap_up(answers);
}

}  // namespace

void complete_border(const World& world, const Query& query, const PointTree& tree, std::span<Estimate> estimates) {
  Border border = exchange_border(world, query.space, tree, estimates, past_rounding);
  Parcels<Point> points;
  world.together([&] { points = answer_all(query, tree, std::exchange(border.foreign, {})); });
  points = deliver(world, points, Leaf::width);
  world.together([&] {
    const PointTree foreign(std::move(points.items), points.size());
    smooth_again(query, tree, foreign, border.own, estimates);
  });
}

void scatter_across_border(const World& world, const Space& space, const PointTree& tree,
                           std::span<Estimate> estimates) {
  const Parcels<Probe> foreign = exchange_border(world, space, tree, estimates, 1).foreign;
  world.together(
      [&] { scatter_probes(space, foreign.items.span().first(foreign.size()), tree, tree.root(), estimates); });
}

}  // namespace hubble::space
