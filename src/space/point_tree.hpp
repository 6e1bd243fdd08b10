// The tree of a neighbour search: its leaves hold up to 16 particles each, laid out for vector loads.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "space/leaf.hpp"
#include "space/tree.hpp"

namespace hubble::space {

// Room for `count` points, and for the padding that turns them into leaves in place.
Buffer<Point> allocate_points(size_t count);

// Where the points of each leaf of a coarser tree lie in an array. Each such bin starts a new Leaf.
class Bins {
 public:
  explicit Bins(std::vector<uint64_t> counts);

  size_t start_of(size_t bin) const { return first_leaves_[bin] * Leaf::width; }
  size_t end_of(size_t bin) const { return start_of(bin) + counts_[bin]; }
  uint32_t first_leaf_of(size_t bin) const { return first_leaves_[bin]; }
  uint32_t bin_of(uint32_t leaf) const;
  uint32_t leaf_count() const { return first_leaves_.back(); }
  size_t point_count() const;

 private:
  std::vector<uint64_t> counts_;
  std::vector<uint32_t> first_leaves_;
};

// What puts the points of a whole branch in order, so that its nodes need only be halved. Many threads call it at once.
// A branch that is a single leaf is not given to it.
struct Arranger {
  uint32_t most_leaves;
  std::function<void(Node branch, std::span<Point> points)> arrange;

  static Arranger by_medians();
};

// A progress advances by one step a leaf.
class PointTree : public Tree {
 public:
  PointTree() = default;
  // From points in no order, which come from allocate_points(). It sets their indices to their places.
  PointTree(Buffer<Point> points, size_t count, Progress* progress = nullptr,
            const Arranger& arranger = Arranger::by_medians());
  // From points that have their indices, and are sorted into the leaves of `coarse`. Above the bins it takes over that
  // tree's nodes, and it divides only within them.
  PointTree(Buffer<Point> points, const Tree& coarse, const Bins& bins, Progress* progress = nullptr,
            const Arranger& arranger = Arranger::by_medians());

  size_t size() const { return size_; }
  const Leaf& leaf(size_t index) const { return reinterpret_cast<const Leaf*>(points_.data())[index]; }
  Leaf& leaf(size_t index) { return reinterpret_cast<Leaf*>(points_.data())[index]; }
  Point point(size_t place) const { return leaf(place / Leaf::width).point(place % Leaf::width); }
  Box box_of_leaf(size_t index) const;

 private:
  Buffer<Point> points_;
  size_t size_ = 0;
};

}  // namespace hubble::space
