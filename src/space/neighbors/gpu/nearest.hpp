// One particle's K nearest neighbours and its density, as a lane of a warp finds them.
#pragma once

#include "space/gpu/curve_tree.hpp"
#include "space/neighbors/spline-inl.hpp"

namespace hubble::space::HUBBLE_TARGET {

// How the K nearest so far are kept.
struct HeapShape {
  static constexpr uint32_t branches = 4;

  uint32_t neighbors;
  bool has_masses;  // Equal masses need no room.

  constexpr uint32_t slots() const { return 1 + (neighbors - 1 + branches - 1) / branches * branches; }
  constexpr size_t lane_bytes() const { return slots() * (sizeof(double) + (has_masses ? sizeof(float) : 0)); }
};

// The squared distances of the K nearest so far, in a heap with the farthest on top. The heaps of a warp's lanes are
// interleaved, so that lanes never meet in a bank of shared memory.
template <uint32_t lanes>
class Nearest {
 public:
  HUBBLE_ON_GPU Nearest(HeapShape shape, char* scratch, uint32_t lane)
      : shape_(shape),
        distances2_(reinterpret_cast<double*>(scratch) + lane),
        masses_(reinterpret_cast<float*>(scratch + sizeof(double) * shape.slots() * lanes) + lane) {}

  HUBBLE_ON_GPU void clear() {
    // The spare slots give each parent all its branches, and never rise.
    for (uint32_t slot = 0; slot < shape_.slots(); ++slot) put(slot, slot < shape_.neighbors ? Axis::open : -1, 0);
    farthest2_ = Axis::open;
  }

  HUBBLE_ON_GPU double farthest2() const { return farthest2_; }

  HUBBLE_ON_GPU void replace_farthest(double distance2, float mass) {
    uint32_t hole = 0;
    for (uint32_t first = 1; first < shape_.neighbors; first = HeapShape::branches * hole + 1) {
      const double* const branch = distances2_ + first * lanes;
      uint32_t rising = 0;
      double most = branch[0];
      for (uint32_t i = 1; i < HeapShape::branches; ++i) {
        const double other = branch[i * lanes];
        rising = other > most ? i : rising;
        most = other > most ? other : most;
      }
      if (most <= distance2) break;
      put(hole, most, mass_in(first + rising, 0));
      hole = first + rising;
    }
    put(hole, distance2, mass);
    farthest2_ = distances2_[0];
  }

  HUBBLE_ON_GPU Estimate estimate(float own_mass) const {
    return gather_estimate(farthest2_, [&](double per_h) {
      double sum = 0;
      for (uint32_t slot = 0; slot < shape_.neighbors; ++slot)
        sum += mass_in(slot, own_mass) * spline(OneLane<double>(), distances2_[slot * lanes], per_h);
      return sum;
    });
  }

 private:
  HUBBLE_ON_GPU float mass_in(uint32_t slot, float of_all) const {
    return shape_.has_masses ? masses_[slot * lanes] : of_all;
  }
  HUBBLE_ON_GPU void put(uint32_t slot, double distance2, float mass) {
    distances2_[slot * lanes] = distance2;
    if (shape_.has_masses) masses_[slot * lanes] = mass;
  }

  HeapShape shape_;
  double* distances2_;
  float* masses_;
  double farthest2_ = 0;
};

// In a leaf, the lanes first mark the points that they want, all in step. Then each takes its own at once, which costs
// the warp only as many turns as its greediest lane needs.
template <class Warp, bool wraps>
HUBBLE_ON_GPU void find_nearest(const CurveTree& tree, uint32_t home, const Ruler<wraps>& ruler,
                                Nearest<Warp::lanes>& nearest) {
  nearest.clear();
  const auto reach2 = [&](uint32_t /*node*/) { return nearest.farthest2(); };
  walk<Warp>(tree, home, ruler, reach2, [&](uint32_t first) {
    const Point* const leaf = tree.points + first;
    uint32_t wanted = 0;
    HUBBLE_UNROLL
    for (uint32_t i = 0; i < CurveTree::width; ++i) wanted |= ruler(leaf[i]) < nearest.farthest2() ? 1U << i : 0;
    for (; wanted != 0; wanted &= wanted - 1) {
      const Point point = leaf[Warp::lowest_bit(wanted)];
      const double distance2 = ruler(point);
      if (distance2 < nearest.farthest2()) nearest.replace_farthest(distance2, point.label.mass);
    }
  });
}

// Few spheres reach a periodic edge, so the search ignores the edges first, and is repeated where that was wrong.
template <class Warp>
HUBBLE_ON_GPU Estimate gather_around(const CurveTree& tree, const Axes& axes, uint32_t home, const Point& own,
                                     Nearest<Warp::lanes> nearest) {
  find_nearest<Warp>(tree, home, Ruler<false>{own.at, axes}, nearest);
  const double radius = Sqrt(nearest.farthest2());
  bool wraps = false;
  for (int axis = 0; axis < 3; ++axis) wraps = wraps || axes[axis].wraps(own.at[axis], own.at[axis], radius);
  if (Warp::any(wraps)) find_nearest<Warp>(tree, home, Ruler<true>{own.at, axes}, nearest);
  return nearest.estimate(own.label.mass);
}

// The sum of mass x W(r, h) over the points whose spheres hold a position, each with its own h. Every lane collects
// its own sum, so the result repeats to the bit.
template <class Warp>
HUBBLE_ON_GPU double scattered_onto(const CurveTree& tree, const float* h, const float* largest_h, uint32_t home,
                                    const Ruler<true>& ruler) {
  const auto radius2 = [](double smoothing) { return 4 * smoothing * smoothing; };
  const auto reach2 = [&](uint32_t node) { return radius2(largest_h[node]); };
  double sum = 0;
  walk<Warp>(tree, home, ruler, reach2, [&](uint32_t first) {
    uint32_t reaching = 0;
    HUBBLE_UNROLL
    for (uint32_t i = 0; i < CurveTree::width; ++i)
      reaching |= ruler(tree.points[first + i]) < radius2(h[first + i]) ? 1U << i : 0;
    for (; reaching != 0; reaching &= reaching - 1) {
      const uint32_t source = first + Warp::lowest_bit(reaching);
      const Point point = tree.points[source];
      sum += point.label.mass / spline_volume(h[source]) * spline(OneLane<double>(), ruler(point), 1.0 / h[source]);
    }
  });
  return sum;
}

}  // namespace hubble::space::HUBBLE_TARGET
