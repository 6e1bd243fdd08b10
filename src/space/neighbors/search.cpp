#include "space/neighbors/search.hpp"

#include "core/cancel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/neighbors/search.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)

#include "space/neighbors/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {
namespace {

constexpr uint32_t leaves_between_stops = 16;  // With thousands of neighbours, a whole task would take seconds.

}  // namespace

void smooth_leaves(const Query& query, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates) {
  Sweep sweep(query, tree, estimates);
  const auto enters = [&](Node node) HWY_ATTR {
    if (node.end <= first || node.first >= end) return false;
    if (node.leaves() > Sweep::most_leaves) return true;
    if (node.first >= first) sweep.smooth(node);
    return false;
  };
  tree.walk(enters, [](Node) HWY_ATTR { return true; });
}

void smooth_probes(const Query& query, const PointTree& tree, const PointTree& border, std::span<const Probe> probes,
                   std::span<Estimate> estimates) {
  Found found;
  for (size_t i = 0; i < probes.size(); ++i) {
    Descent descent(query, found, probes[i].position, probes[i].radius);
    descent.search(tree);
    descent.search(border);
    estimates[i] = descent.estimate();
  }
}

void find_nearest(const Query& query, const PointTree& tree, std::span<const Probe> probes,
                  std::vector<uint32_t>& indices) {
  Found found;
  for (const Probe& probe : probes) {
    Descent descent(query, found, probe.position, probe.radius);
    descent.search(tree);
    descent.trim();
    for (size_t i = 0; i < found.size(); ++i) indices.push_back(found.label(i).index);
  }
}

void add_scattered(const Space& space, const Sources& sources, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates) {
  for (uint32_t index = first; index < end; ++index) {
    if (index % leaves_between_stops == 0) cancellation_point();
    const Leaf& leaf = tree.leaf(index);
    const Box box = tree.box_of_leaf(index);
    std::array<double, Leaf::width> sums{};
    const auto reaches = [&](const Box& from, double radius)
                             HWY_ATTR { return gap2<true>(from, box, space.side()) < radius * radius; };
    const auto enters = [&](Node node)
                            HWY_ATTR { return reaches(sources.tree.box(node), sources.farthest[node.number]); };
    sources.tree.walk(enters, [&](Node node) HWY_ATTR {
      const Leaf& from = sources.tree.leaf(node.first);
      for (size_t j = 0, size = from.size(); j < size; ++j) {
        const Vec3 source = from.position(j);
        const double h = sources.radius[from.labels[j].index] / 2.0;
        if (!reaches({source, source}, 2 * h)) continue;
        const Vector weight = Set(d, from.labels[j].mass / spline_volume(h));
        for (size_t i = 0; i < Leaf::width; i += Lanes(d)) {
          const Vector shape = spline(d, distance2<true>(d, leaf, i, source, space.side()), 1 / h);
          StoreU(MulAdd(weight, shape, LoadU(d, &sums[i])), d, &sums[i]);
        }
      }
      return true;
    });
    for (size_t i = 0, size = leaf.size(); i < size; ++i) {
      estimates[leaf.labels[i].index].density += static_cast<float>(sums[i]);
    }
  }
}

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::space {

HWY_EXPORT(smooth_leaves);
HWY_EXPORT(smooth_probes);
HWY_EXPORT(find_nearest);
HWY_EXPORT(add_scattered);

void smooth_leaves(const Query& query, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates) {
  HWY_DYNAMIC_DISPATCH(smooth_leaves)(query, tree, first, end, estimates);
}

void smooth_probes(const Query& query, const PointTree& tree, const PointTree& border, std::span<const Probe> probes,
                   std::span<Estimate> estimates) {
  HWY_DYNAMIC_DISPATCH(smooth_probes)(query, tree, border, probes, estimates);
}

void find_nearest(const Query& query, const PointTree& tree, std::span<const Probe> probes,
                  std::vector<uint32_t>& indices) {
  HWY_DYNAMIC_DISPATCH(find_nearest)(query, tree, probes, indices);
}

void add_scattered(const Space& space, const Sources& sources, const PointTree& tree, uint32_t first, uint32_t end,
                   std::span<Estimate> estimates) {
  HWY_DYNAMIC_DISPATCH(add_scattered)(space, sources, tree, first, end, estimates);
}

}  // namespace hubble::space
#endif
