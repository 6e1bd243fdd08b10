#include "space/point_tree.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/serial.hpp"
#include "core/threads.hpp"
#include "space/medians.hpp"

namespace hubble::space {
namespace {

static_assert(sizeof(Leaf) == Leaf::width * sizeof(Point));

// Puts the points that `belongs` in front, with no branch on it: that branch would be a coin toss.
template <class Belongs>
size_t bring_forward(std::span<Point> points, Belongs belongs) {
  size_t front = 0;
  serial_for(points.size(), [&](size_t i) {
    const bool moves = belongs(points[i]);
    std::swap(points[i], points[front]);
    front += moves ? 1 : 0;
  });
  return front;
}

// A coordinate whose rank is near `wanted`, from an even sample.
double estimate(std::span<const Point> points, size_t wanted, int axis) {
  const size_t size = points.size();
  if (size < 512) {
    const double a = points[size / 6].at[axis], b = points[size / 2].at[axis], c = points[size * 5 / 6].at[axis];
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }
  std::array<double, 1024> sample;
  const size_t taken = std::min(sample.size(), size / 32);
  for (size_t i = 0; i < taken; ++i) sample[i] = points[i * (size / taken)].at[axis];
  // Aiming a little toward the middle leaves the wanted point in the smaller part.
  const size_t rank = wanted * taken / size, margin = 1 + taken / 64;
  const size_t aim = 2 * rank < taken ? rank + margin : rank - margin;
  std::nth_element(sample.begin(), sample.begin() + aim, sample.begin() + taken);
  return sample[aim];
}

// Moves the `count` points with the lowest coordinates to the front.
void select(std::span<Point> points, size_t count, int axis) {
  for (int round = 0; count > 0 && count < points.size(); ++round) {
    if (round == 64) {  // An order that defeats the estimates.
      std::ranges::nth_element(points, points.begin() + count, {}, [axis](const Point& p) { return p.at[axis]; });
      return;
    }
    const double pivot = estimate(points, count, axis);
    size_t below = bring_forward(points, [=](const Point& point) { return point.at[axis] < pivot; });
    if (below == 0) {
      below = bring_forward(points, [=](const Point& point) { return point.at[axis] <= pivot; });
      if (count <= below) return;
    }
    if (count <= below) {
      points = points.first(below);
    } else {
      points = points.subspan(below);
      count -= below;
    }
  }
}

Box bounds_of(std::span<const Point> points, size_t step) {
  Box box;
  for (size_t i = 0; i < points.size(); i += step) box.include(points[i].position());
  return box;
}

void make_leaf(std::span<Point> points) {
  Leaf leaf{};
  for (size_t i = 0; i < Leaf::width; ++i) {
    const bool used = i < points.size();
    for (int axis = 0; axis < 3; ++axis) {
      leaf.at[axis][i] = used ? points[i].at[axis] : std::numeric_limits<double>::quiet_NaN();
    }
    if (used) leaf.labels[i] = points[i].label;
  }
  std::memcpy(static_cast<void*>(points.data()), &leaf, sizeof(leaf));
}

Buffer<Point> numbered(Buffer<Point> points, size_t count) {
  parallel_ranges(count, 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) points[i].label.index = static_cast<uint32_t>(i);
  });
  return points;
}

}  // namespace

Buffer<Point> allocate_points(size_t count) { return Buffer<Point>(count + Leaf::width); }

Bins::Bins(std::vector<uint64_t> counts) : counts_(std::move(counts)), first_leaves_{0} {
  for (const uint64_t count : counts_)
    first_leaves_.push_back(first_leaves_.back() + static_cast<uint32_t>((count + Leaf::width - 1) / Leaf::width));
}

uint32_t Bins::bin_of(uint32_t leaf) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(first_leaves_, leaf) - first_leaves_.begin() - 1);
}

size_t Bins::point_count() const { return std::reduce(counts_.begin(), counts_.end()); }

Arranger Arranger::by_medians() {
  return {512, [](Node /*branch*/, std::span<Point> points) { arrange_by_medians(points); }};
}

PointTree::PointTree(Buffer<Point> points, size_t count, Progress* progress, const Arranger& arranger)
    : PointTree(numbered(std::move(points), count), Tree(1, {}), Bins({count}), progress, arranger) {}

PointTree::PointTree(Buffer<Point> points, const Tree& coarse, const Bins& bins, Progress* progress,
                     const Arranger& arranger)
    : points_(std::move(points)), size_(bins.point_count()) {
  const auto points_of = [&](uint32_t bin, uint32_t first, uint32_t end) {
    const size_t begin = first * Leaf::width;
    return points_.span().subspan(begin, std::min(end * Leaf::width, bins.end_of(bin)) - begin);
  };
  Buffer<bool> is_arranged(bins.leaf_count());
  const auto divide = [&](Node node) {
    if (is_arranged[node.first]) return node.halfway();
    const uint32_t bin = bins.bin_of(node.first);
    if (node.end > bins.first_leaf_of(bin + 1))
      return bins.first_leaf_of(coarse.middle(coarse.common_ancestor(bin, bins.bin_of(node.end - 1))));
    const std::span<Point> some = points_of(bin, node.first, node.end);
    if (node.leaves() <= arranger.most_leaves) {
      arranger.arrange(node, some);
      std::fill_n(&is_arranged[node.first], node.leaves(), true);
    } else {
      select(some, (node.halfway() - node.first) * Leaf::width, widest_axis(bounds_of(some, 1 + some.size() / 128)));
    }
    return node.halfway();
  };
  const auto bound = [&](uint32_t leaf) {
    const std::span<Point> some = points_of(bins.bin_of(leaf), leaf, leaf + 1);
    const Box box = bounds_of(some, 1);
    make_leaf(some);
    return box;
  };
  grow(bins.leaf_count(), {.divide = divide, .bound = bound, .progress = progress});
}

Box PointTree::box_of_leaf(size_t index) const {
  Box box;
  for (size_t i = 0, size = leaf(index).size(); i < size; ++i) box.include(leaf(index).position(i));
  return box;
}

}  // namespace hubble::space
