#include "space/neighbors/crossings.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace hubble::space {
namespace {

// The boxes that a sphere of this radius may reach from the leaf's.
void find_reached(const Space& space, std::span<const Box> boxes, const Box& leaf, double radius,
                  std::vector<size_t>& reached) {
  reached.clear();
  for (size_t k = 0; k < boxes.size(); ++k) {
    if (!boxes[k].empty() && space.gap2(boxes[k], leaf) < radius * radius) reached.push_back(k);
  }
}

template <class T>
void append(std::vector<T>& all, std::vector<T> some) {
  all.insert(all.end(), some.begin(), some.end());
}

}  // namespace

Crossings find_crossings(const Space& space, const PointTree& tree, Node node, std::span<const Box> boxes,
                         std::span<const Estimate> estimates, float widening) {
  const size_t grain = std::max<size_t>(1024, node.leaves() / 256);
  const Crossings none{.by_reached = std::vector<std::vector<Probe>>(boxes.size())};
  std::vector<Crossings> found((node.leaves() + grain - 1) / grain, none);
  parallel_ranges(node.leaves(), grain, [&](size_t begin, size_t end, int) {
    Crossings& mine = found[begin / grain];
    std::vector<size_t> reached;
    for (size_t index = node.first + begin; index < node.first + end; ++index) {
      const Leaf& leaf = tree.leaf(index);
      const auto radius_of = [&](size_t i) { return 2 * estimates[leaf.labels[i].index].h * widening; };
      float farthest = 0;
      for (size_t i = 0, size = leaf.size(); i < size; ++i) farthest = std::max(farthest, radius_of(i));
      find_reached(space, boxes, tree.box_of_leaf(index), farthest, reached);
      for (size_t i = 0; !reached.empty() && i < leaf.size(); ++i) {
        const Probe probe{leaf.position(i), radius_of(i), leaf.labels[i].mass};
        bool crosses = false;
        for (const size_t k : reached) {
          if (space.gap2(boxes[k], probe.position) >= static_cast<double>(probe.radius) * probe.radius) continue;
          mine.by_reached[k].push_back(probe);
          crosses = true;
        }
        if (!crosses) continue;
        mine.probes.push_back(probe);
        mine.indices.push_back(leaf.labels[i].index);
      }
    }
  });
  Crossings all = none;
  for (Crossings& some : found) {
    append(all.probes, std::move(some.probes));
    append(all.indices, std::move(some.indices));
    for (size_t k = 0; k < boxes.size(); ++k) append(all.by_reached[k], std::move(some.by_reached[k]));
  }
  return all;
}

void smooth_again(const Query& query, const PointTree& tree, const PointTree& other, const Crossings& crossings,
                  std::span<Estimate> estimates) {
  parallel_ranges(crossings.probes.size(), probes_a_task, [&](size_t begin, size_t end, int) {
    std::vector<Estimate> corrected(end - begin);
    smooth_probes(query, tree, other, std::span(crossings.probes).subspan(begin, end - begin), corrected);
    for (size_t i = begin; i < end; ++i) estimates[crossings.indices[i]] = corrected[i - begin];
  });
}

}  // namespace hubble::space
