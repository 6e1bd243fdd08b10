#include "analysis/beam.hpp"

namespace hubble::analysis {
namespace {

constexpr double most_tiles = 8;  // Before and behind the centre.

}  // namespace

Beam::Beam(const View& view, double column, double row, double reach)
    : view_(view),
      rotation_(view.rotation * Vec3{1, 0, 0}, view.rotation * Vec3{0, 1, 0}, view.rotation * Vec3{0, 0, 1}),
      x_((column - view.size.width / 2.0) * view.pixel()),
      y_((row - view.size.height / 2.0) * view.pixel()),
      reach_(reach * view.pixel()),
      nearness_(view.perspective > 0 ? 1 / view.perspective : 0),
      depths_{-view.slab() / 2, view.slab() / 2} {
  if (view.perspective > 0) narrow({-infinity, 0.99 * view.perspective});
  if (!view.tiled()) {
    region_ = {-0.5 * view.period, 0.5 * view.period};
    return;
  }
  narrow({-most_tiles * largest(view.period), most_tiles * largest(view.period)});
  for (const double z : {depths_.low, depths_.high}) {
    const Vec3 offset = point_at(z) - view.center;
    region_.include(Box{offset - side_at(z), offset + side_at(z)});
  }
}

Vec3 Beam::point_at(double z) const {
  const double magnification = view_.magnification(z);
  return view_.to_file({x_ / magnification, y_ / magnification, z});
}

bool Beam::may_hold(const Box& offsets) const {
  const Vec3 middle = to_screen(offsets.middle()), half = 0.5 * offsets.size();
  Vec3 extent = 1e-12 * (glm::abs(middle) + largest(half));
  for (int axis = 0; axis < 3; ++axis) extent += glm::abs(rotation_[axis]) * half[axis];
  const double low = std::max(middle.z - extent.z, depths_.low), high = std::min(middle.z + extent.z, depths_.high);
  if (low > high) return false;
  Box swept;
  for (const double z : {low, high}) {
    const double shrunk = 1 - z * nearness_;
    swept.include(Box{shrunk * (Vec3{x_, y_, 0} - reach_), shrunk * (Vec3{x_, y_, 0} + reach_)});
  }
  const Vec3 apart = glm::abs(swept.middle() - middle) - 0.5 * swept.size() - extent;
  return apart.x <= 0 && apart.y <= 0;
}

std::vector<Vec3> Beam::origins(const Patch& patch) const {
  const Box offsets{patch.bounds().low - view_.center, patch.bounds().high - view_.center};
  Vec3 first{0}, count{1};
  for (int axis = 0; axis < 3; ++axis) {
    const double period = view_.period[axis];
    if (period <= 0) continue;
    first[axis] = std::ceil((region_.low[axis] - offsets.high[axis]) / period);
    const double last = std::floor((region_.high[axis] - offsets.low[axis]) / period);
    count[axis] = std::min(last - first[axis] + 1, 4 * most_tiles);
  }
  std::vector<Vec3> found;
  for (int i = 0; i < count.x; ++i) {
    for (int j = 0; j < count.y; ++j) {
      for (int k = 0; k < count.z; ++k) {
        const Vec3 shift = (first + Vec3{i, j, k}) * view_.period;
        if (may_hold({offsets.low + shift, offsets.high + shift})) found.push_back(view_.center - shift);
      }
    }
  }
  return found;
}

}  // namespace hubble::analysis
