#include "space/neighbors/crossings.hpp"

#include <algorithm>

#include "core/serial.hpp"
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

void append(std::vector<uint32_t>& all, const std::vector<uint32_t>& some) {
  all.insert(all.end(), some.begin(), some.end());
}

}  // namespace

void make_probes(const PointTree& tree, std::span<const uint32_t> places, std::span<const Estimate> estimates,
                 float widening, Probe* probes) {
  serial_for(places.size(), [&](size_t i) {
    const Point point = tree.point(places[i]);
    probes[i] = {point.position(), 2 * estimates[point.label.index].h * widening, point.label.mass};
  });
}

Crossings find_crossings(const Space& space, const PointTree& tree, Node node, std::span<const Box> boxes,
                         std::span<const Estimate> estimates, float widening) {
  const size_t grain = std::max<size_t>(1024, node.leaves() / 256);
  const Crossings none{.by_reached = std::vector<std::vector<uint32_t>>(boxes.size())};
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
        const auto place = static_cast<uint32_t>(index * Leaf::width + i);
        const double radius = radius_of(i);
        bool crosses = false;
        for (const size_t k : reached) {
          if (space.gap2(boxes[k], leaf.position(i)) >= radius * radius) continue;
          mine.by_reached[k].push_back(place);
          crosses = true;
        }
        if (crosses) mine.places.push_back(place);
      }
    }
  });
  Crossings all = none;
  for (const Crossings& some : found) {
    append(all.places, some.places);
    for (size_t k = 0; k < boxes.size(); ++k) append(all.by_reached[k], some.by_reached[k]);
  }
  return all;
}

void smooth_again(const Query& query, const PointTree& tree, const PointTree& other, std::span<const uint32_t> places,
                  std::span<Estimate> estimates) {
  parallel_ranges(places.size(), probes_a_task, [&](size_t begin, size_t end, int) {
    std::vector<Probe> probes(end - begin);
    make_probes(tree, places.subspan(begin, end - begin), estimates, past_rounding, probes.data());
    std::vector<Estimate> corrected(end - begin);
    smooth_probes(query, tree, other, probes, corrected);
    for (size_t i = begin; i < end; ++i) estimates[tree.point(places[i]).label.index] = corrected[i - begin];
  });
}

}  // namespace hubble::space
