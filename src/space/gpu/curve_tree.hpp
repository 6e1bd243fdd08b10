// The tree that a GPU searches, and the way in which a warp walks it.
//
// The code of the folders named gpu/ is written against a Machine, which has the memory and runs the loops. The real
// one is in cuda_machine.cuh. The tests have another, whose warps have one lane, so the same logic runs without a GPU.
#pragma once

#include <array>
#include <cstdint>

#include "space/axis.hpp"
#include "space/distances-inl.hpp"
#include "space/gpu/on_gpu.hpp"
#include "space/point.hpp"

namespace hubble::space::HUBBLE_TARGET {

using Axes = std::array<Axis, 3>;
using Position = std::array<double, 3>;

struct alignas(16) Bounds {
  Position low{Axis::open, Axis::open, Axis::open};
  Position high{-Axis::open, -Axis::open, -Axis::open};

  HUBBLE_ON_GPU void include(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = Min(low[axis], other.low[axis]);
      high[axis] = Max(high[axis], other.high[axis]);
    }
  }
};

// Points in the order of a Hilbert curve. Each run of `width` is a leaf, and a complete binary tree stands over the
// leaves: the root is node 1, and the branches of node n are 2n and 2n + 1. It owns nothing.
struct CurveTree {
  static constexpr uint32_t width = 16;

  const Point* points;  // The last leaf is filled up with points at NaN, which are near to nothing.
  const Bounds* boxes;  // By node. Nodes past the last point have empty ones.
  uint32_t size;
  uint32_t first_leaf;  // The node of leaf 0, which is a power of two.

  size_t node_count() const { return 2 * size_t{first_leaf}; }
};

// Squared distances from one position.
template <bool wraps>
struct Ruler {
  Position from;
  const Axes& axes;

  HUBBLE_ON_GPU double operator()(const Point& point) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum = add_distance2<wraps>(sum, point.at[axis], from[axis], axes[axis].side);
    return sum;
  }
  HUBBLE_ON_GPU double operator()(const Bounds& box) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis)
      sum = add_gap2<wraps>(OneLane<double>(), sum, box.low[axis] - from[axis], from[axis] - box.high[axis],
                            axes[axis].side);
    return sum;
  }
};

// The lanes of a warp, each with a position of its own, walk the tree as one: they read the same nodes and never part.
// All call visit(index of the first point) for each leaf whose squared distance from some lane is below that lane's
// reach2(node). They begin with the leaf of the point `home` and work outward, nearer branches first, so a reach that
// shrinks does so early.
template <class Warp, bool wraps, class Reach2, class Visit>
HUBBLE_ON_GPU void walk(const CurveTree& tree, uint32_t home, const Ruler<wraps>& ruler, Reach2 reach2, Visit visit) {
  uint32_t node = tree.first_leaf + home / CurveTree::width;
  uint32_t waiting = tree.first_leaf - 1;  // Bit n: the sibling of the node's n-th ancestor has yet to be tried.
  while (true) {
    if (node >= tree.first_leaf) {
      visit((node - tree.first_leaf) * CurveTree::width);
    } else {
      const double left2 = ruler(tree.boxes[2 * node]), right2 = ruler(tree.boxes[2 * node + 1]);
      const bool wants_left = left2 < reach2(2 * node), wants_right = right2 < reach2(2 * node + 1);
      const bool left = Warp::any(wants_left), right = Warp::any(wants_right);
      if (left || right) {
        const bool is_right_first =
            left && right ? Warp::count(wants_right && right2 < left2) > Warp::count(wants_left && left2 <= right2)
                          : right;
        node = 2 * node + (is_right_first ? 1 : 0);
        waiting = 2 * waiting + (left && right ? 1 : 0);
        continue;
      }
    }
    do {
      if (waiting == 0) return;
      const int up = Warp::lowest_bit(waiting);
      node = (node >> up) ^ 1;
      waiting = (waiting >> up) ^ 1;
    } while (!Warp::any(ruler(tree.boxes[node]) < reach2(node)));
  }
}

// Gives each node a value: of_points(first, end) for a leaf, and join(left, right) above.
template <class Machine, class T, class OfPoints, class Join>
void fill_nodes(Machine& machine, const CurveTree& tree, T* values, OfPoints of_points, Join join) {
  machine.for_each(tree.first_leaf, [=] HUBBLE_ON_GPU(size_t leaf) {
    const size_t first = leaf * CurveTree::width, end = first + CurveTree::width;
    values[tree.first_leaf + leaf] = of_points(first, end < tree.size ? end : tree.size);
  });
  for (size_t level = tree.first_leaf / 2; level > 0; level /= 2) {
    machine.for_each(level, [=] HUBBLE_ON_GPU(size_t i) {
      values[level + i] = join(values[2 * (level + i)], values[2 * (level + i) + 1]);
    });
  }
}

}  // namespace hubble::space::HUBBLE_TARGET
