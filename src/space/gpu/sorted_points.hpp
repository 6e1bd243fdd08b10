// Builds a CurveTree.
#pragma once

#include <bit>
#include <limits>
#include <memory>

#include "card/hilbert.hpp"
#include "core/cancel.hpp"
#include "space/gpu/curve_tree.hpp"

namespace hubble::space::HUBBLE_TARGET {

// The owner of a tree's memory.
struct SortedPoints {
  // While it is built: the points twice, their keys and indices twice, and the boxes.
  static constexpr size_t most_bytes_each = 2 * (sizeof(Point) + 12) + 4 * sizeof(Bounds) / CurveTree::width;
  static constexpr size_t most_points = size_t{1} << 31;

  std::shared_ptr<Point> points;
  std::shared_ptr<uint32_t> order;  // For each point, its place before the sorting.
  std::shared_ptr<Bounds> boxes;
  CurveTree tree{};
};

// So many different points with one key are a crowd, which the curve is too coarse for.
inline constexpr size_t smallest_crowd = 64;

HUBBLE_ON_GPU inline Bounds bounds_of_points(const Point* points, size_t first, size_t end) {
  Bounds box;
  for (size_t i = first; i < end; ++i) box.include({points[i].at, points[i].at});
  return box;
}

// The same for a long run, from the nodes that it covers.
HUBBLE_ON_GPU inline Bounds bounds_of_run(const CurveTree& tree, size_t first, size_t end) {
  const size_t first_whole = (first + CurveTree::width - 1) / CurveTree::width, end_whole = end / CurveTree::width;
  Bounds box = bounds_of_points(tree.points, first, first_whole * CurveTree::width);
  box.include(bounds_of_points(tree.points, end_whole * CurveTree::width, end));
  for (size_t low = tree.first_leaf + first_whole, high = tree.first_leaf + end_whole; low < high;
       low /= 2, high /= 2) {
    if (low % 2 == 1) box.include(tree.boxes[low++]);
    if (high % 2 == 1) box.include(tree.boxes[--high]);
  }
  return box;
}

// The point's place along a curve through the cube that holds the box.
template <int bits>
HUBBLE_ON_GPU uint64_t place_in(const Bounds& box, const Point& point) {
  constexpr double steps = 1U << bits;
  double side = 0;
  for (int axis = 0; axis < 3; ++axis) side = Max(side, box.high[axis] - box.low[axis]);
  if (side == 0) return 0;
  const auto step = [&](int axis) {
    return static_cast<uint32_t>(Min((point.at[axis] - box.low[axis]) / side * steps, steps - 1));
  };
  return card::hilbert_place<bits>(step(0), step(1), step(2));
}

HUBBLE_ON_GPU inline size_t count_below(const uint64_t* sorted, size_t size, uint64_t key) {
  size_t low = 0;
  for (size_t high = size; low < high;) {
    const size_t middle = (low + high) / 2;
    sorted[middle] < key ? low = middle + 1 : high = middle;
  }
  return low;
}

template <class Machine>
void fill_boxes(Machine& machine, const CurveTree& tree, Bounds* boxes) {
  const auto of_points = [=] HUBBLE_ON_GPU(size_t first, size_t end) {
    return bounds_of_points(tree.points, first, end);
  };
  fill_nodes(machine, tree, boxes, of_points, [] HUBBLE_ON_GPU(Bounds left, const Bounds& right) {
    left.include(right);
    return left;
  });
}

template <class Machine>
void find_keys(Machine& machine, const CurveTree& unsorted, uint64_t* keys, uint32_t* order) {
  machine.for_each(unsorted.size, [=] HUBBLE_ON_GPU(size_t i) {
    keys[i] = place_in<21>(unsorted.boxes[1], unsorted.points[i]);
    order[i] = static_cast<uint32_t>(i);
  });
}

template <class Machine>
bool has_crowd(Machine& machine, const CurveTree& tree, const uint64_t* keys) {
  return tree.size > smallest_crowd && machine.any_of(tree.size - smallest_crowd, [=] HUBBLE_ON_GPU(size_t i) {
    if (keys[i] != keys[i + smallest_crowd]) return false;
    const Position &here = tree.points[i].at, &next = tree.points[i + 1].at;
    return here[0] != next[0] || here[1] != next[1] || here[2] != next[2];
  });
}

// The new keys keep the order of the old ones, and lead through each crowd along a curve in its own box.
template <class Machine>
void refine_keys(Machine& machine, const CurveTree& tree, const uint64_t* keys, uint64_t* finer) {
  machine.for_each(tree.size, [=] HUBBLE_ON_GPU(size_t i) {
    constexpr int bits = 10;
    const size_t first = count_below(keys, tree.size, keys[i]), end = count_below(keys, tree.size, keys[i] + 1);
    const bool is_crowd = end - first > smallest_crowd;
    finer[i] = first << 3 * bits | (is_crowd ? place_in<bits>(bounds_of_run(tree, first, end), tree.points[i]) : 0);
  });
}

template <class Machine>
void put_in_order(Machine& machine, const Point* unsorted, const uint32_t* order, size_t count, size_t room,
                  Point* to) {
  machine.for_each(room, [=] HUBBLE_ON_GPU(size_t i) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    to[i] = i < count ? unsorted[order[i]] : Point{{nan, nan, nan}, {}};
  });
}

// There must be a point. One sort is enough unless a stray or a zoom leaves crowds, each of which the next sort parts.
template <class Machine>
SortedPoints sort_points(Machine& machine, const Point* unsorted, uint32_t count) {
  const uint32_t leaves = (count + CurveTree::width - 1) / CurveTree::width;
  const size_t room = size_t{leaves} * CurveTree::width;
  SortedPoints sorted{.tree = {unsorted, nullptr, count, std::bit_ceil(leaves)}};
  CurveTree& tree = sorted.tree;
  sorted.points = machine.template allocate<Point>(room);
  sorted.boxes = machine.template allocate<Bounds>(tree.node_count());
  std::array keys{machine.template allocate<uint64_t>(count), machine.template allocate<uint64_t>(count)};
  std::array order{machine.template allocate<uint32_t>(count), machine.template allocate<uint32_t>(count)};

  tree.boxes = sorted.boxes.get();
  fill_boxes(machine, tree, sorted.boxes.get());
  find_keys(machine, tree, keys[0].get(), order[0].get());
  tree.points = sorted.points.get();
  while (true) {
    machine.sort(keys, order, count);
    put_in_order(machine, unsorted, order[0].get(), count, room, sorted.points.get());
    fill_boxes(machine, tree, sorted.boxes.get());
    if (!has_crowd(machine, tree, keys[0].get())) break;
    cancellation_point();
    refine_keys(machine, tree, keys[0].get(), keys[1].get());
    std::swap(keys[0], keys[1]);
  }
  sorted.order = order[0];
  return sorted;
}

}  // namespace hubble::space::HUBBLE_TARGET
