// The neighbours that a bucket's particles have in other buckets.
#include <algorithm>

#include "atlas_writing/neighborhood.hpp"
#include "core/cancel.hpp"
#include "space/neighbors/symmetric.hpp"

namespace hubble::atlas_writing {
namespace {

using space::Estimate;
using space::Leaf;
using space::Node;
using space::Point;
using space::PointTree;
using space::Probe;

constexpr float past_rounding = 1.000001F;  // The K-th particle must lie strictly inside.

// Gathers the foreign particles in the spheres of some leaves, the nearest buckets first. When they grow too many, it
// shrinks the spheres and keeps only those that are some particle's neighbours so far.
class Border {
 public:
  Border(const Draft& draft, const Neighborhood& neighborhood, const District& own, const PointTree& tree,
         std::span<Estimate> estimates)
      : draft_(draft), neighborhood_(neighborhood), tree_(tree), estimates_(estimates), radii_(tree.size()) {
    measure_spheres();
    const auto gap2 = [&](const District* other) { return space().gap2(other->box, tree.bounds()); };
    for (const District& other : neighborhood.districts()) {
      if (&other != &own && reaches(tree.root(), other.box)) others_.push_back(&other);
    }
    std::ranges::stable_sort(others_, {}, gap2);
  }

  // If even the neighbours themselves are too many, it takes half of the leaves at a time.
  void complete(uint32_t first, uint32_t end) {
    if (gather_and_smooth(first, end)) return;
    complete(first, first + (end - first) / 2);
    complete(first + (end - first) / 2, end);
  }

 private:
  const space::Space& space() const { return neighborhood_.space(); }
  bool reaches(Node node, const Box& box) const {
    const double radius = farthest_[node.number];
    return space().gap2(tree_.box(node), box) < radius * radius;
  }

  void measure_spheres() {
    std::ranges::transform(estimates_, radii_.begin(), [](Estimate one) { return 2 * one.h * past_rounding; });
    farthest_ = space::farthest_in_nodes(tree_, radii_);
  }

  bool gather_and_smooth(uint32_t first, uint32_t end) {
    first_ = first;
    end_ = end;
    crosses_.assign((end - first) * Leaf::width, 0);
    held_.clear();
    for (const District* other : others_) {
      if (!reaches(tree_.root(), other->box)) continue;
      for (const SortedCell& cell : neighborhood_.cells(draft_, *other)) {
        gather_from(*other, cell);
        if (held_.size() <= neighborhood_.most_held()) continue;
        smooth(true);
        if (held_.size() > neighborhood_.most_held() / 2) return false;
      }
    }
    smooth(false);
    return true;
  }

  [[gnu::flatten]] void gather_from(const District& district, const SortedCell& cell) {
    Box centers;
    double farthest = 0;
    const auto enters = [&](Node node) { return node.first < end_ && node.end > first_ && reaches(node, cell.box); };
    tree_.walk(enters, [&](Node node) {
      const Leaf& leaf = tree_.leaf(node.first);
      for (size_t i = 0, size = leaf.size(); i < size; ++i) {
        const double radius = radii_[leaf.labels[i].index];
        if (space().gap2(cell.box, leaf.position(i)) >= radius * radius) continue;
        crosses_[(node.first - first_) * Leaf::width + i] = 1;
        centers.include(leaf.position(i));
        farthest = std::max(farthest, radius);
      }
      return true;
    });
    if (centers.empty()) return;
    cancellation_point();
    std::vector<Point> points(cell.rows.count);
    neighborhood_.read(draft_, district, cell.rows, points);
    std::ranges::copy_if(points, std::back_inserter(held_), [&](const Point& point) {
      return space().gap2(centers, point.position()) < farthest * farthest;
    });
  }

  // Calls visit(probes, indices) for the particles whose spheres cross the border, some at a time.
  template <class Visit>
  void for_probes(Visit visit) const {
    std::vector<Probe> probes;
    std::vector<uint32_t> indices;
    for (size_t k = 0; k < crosses_.size(); ++k) {
      const Leaf& leaf = tree_.leaf(first_ + k / Leaf::width);
      if (const size_t i = k % Leaf::width; crosses_[k] != 0 && radii_[leaf.labels[i].index] > 0) {
        probes.push_back({leaf.position(i), radii_[leaf.labels[i].index], leaf.labels[i].mass});
        indices.push_back(leaf.labels[i].index);
      }
      if (probes.size() < 256 && k + 1 < crosses_.size()) continue;
      cancellation_point();
      visit(probes, indices);
      probes.clear();
      indices.clear();
    }
  }

  void smooth(bool goes_on) {
    if (held_.empty()) return;
    Buffer<Point> points = space::allocate_points(held_.size());
    std::ranges::copy(held_, points.begin());
    const PointTree foreign(std::move(points), held_.size());
    for_probes([&](std::span<const Probe> probes, std::span<const uint32_t> indices) {
      std::vector<Estimate> corrected(probes.size());
      space::smooth_probes(neighborhood_.query(), tree_, foreign, probes, corrected);
      for (size_t i = 0; i < probes.size(); ++i) estimates_[indices[i]] = corrected[i];
    });
    if (!goes_on) return;
    measure_spheres();
    keep_neighbors(foreign);
  }

  void keep_neighbors(const PointTree& foreign) {
    std::vector<char> is_wanted(held_.size());
    for_probes([&](std::span<const Probe> probes, std::span<const uint32_t> /*indices*/) {
      std::vector<uint32_t> nearest;
      space::find_nearest(neighborhood_.query(), foreign, probes, nearest);
      for (const uint32_t index : nearest) is_wanted[index] = 1;
    });
    size_t kept = 0;
    for (size_t i = 0; i < held_.size(); ++i) {
      if (is_wanted[i] != 0) held_[kept++] = held_[i];
    }
    held_.resize(kept);
  }

  const Draft& draft_;
  const Neighborhood& neighborhood_;
  const PointTree& tree_;
  std::span<Estimate> estimates_;
  std::vector<float> radii_;  // By index.
  Buffer<float> farthest_;    // By node.
  std::vector<const District*> others_;

  uint32_t first_ = 0, end_ = 0;  // The leaves in hand.
  std::vector<char> crosses_;     // For each of their places.
  std::vector<Point> held_;
};

}  // namespace

void complete_border(const Draft& draft, const Neighborhood& neighborhood, const District& district,
                     const PointTree& tree, std::span<Estimate> estimates) {
  Border(draft, neighborhood, district, tree, estimates).complete(0, tree.leaf_count());
}

}  // namespace hubble::atlas_writing
