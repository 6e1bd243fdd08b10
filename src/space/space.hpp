// Distances in a space whose axes may be periodic.
#pragma once

#include <array>

#include "core/geometry.hpp"
#include "space/axis.hpp"

namespace hubble::space {

class Space {
 public:
  // The window is laid round the particles' bounds if it can be, so that folding moves few of them or none.
  Space(Vec3 period, const Box& bounds) {
    constexpr double overhang = 1.001;  // Codes let particles stray a little before they fold them.
    for (int axis = 0; axis < 3; ++axis) {
      if (!(period[axis] > 0) || period[axis] == infinity) continue;
      const bool fits = !bounds.empty() && bounds.size()[axis] <= overhang * period[axis];
      axes_[axis] = {fits ? bounds.middle()[axis] - period[axis] / 2 : 0, period[axis]};
      keeps_shapes_ = keeps_shapes_ && fits;
    }
  }

  const std::array<Axis, 3>& axes() const { return axes_; }
  Vec3 side() const { return {axes_[0].side, axes_[1].side, axes_[2].side}; }
  // Whether particles that were close together still are after folding, so that their tree is still of use.
  bool keeps_shapes() const { return keeps_shapes_; }

  Vec3 fold(Vec3 point) const { return {axes_[0].fold(point.x), axes_[1].fold(point.y), axes_[2].fold(point.z)}; }

  // Whether anything within `reach` of the box is nearer by way of a periodic edge.
  bool wraps(const Box& box, double reach) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (axes_[axis].wraps(box.low[axis], box.high[axis], reach)) return true;
    }
    return false;
  }

  // The square of the shortest distance between two boxes.
  double gap2(const Box& a, const Box& b) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double ahead = a.low[axis] - b.high[axis], behind = b.low[axis] - a.high[axis];
      const double gap = std::max(0.0, std::min(std::max(ahead, behind), axes_[axis].side + std::min(ahead, behind)));
      sum += gap * gap;
    }
    return sum;
  }
  double gap2(const Box& box, Vec3 point) const { return gap2(box, Box{point, point}); }

 private:
  std::array<Axis, 3> axes_;
  bool keeps_shapes_ = true;
};

}  // namespace hubble::space
