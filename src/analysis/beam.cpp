#include "analysis/beam.hpp"

namespace hubble::analysis {
namespace {

constexpr double most_tiles = 8;  // Before and behind the centre.

}  // namespace

Beam::Beam(const View& view, double column, double row, double reach)
    : view_(view),
      camera_(view.camera()),
      column_(column),
      row_(row),
      reach_(reach),
      depths_{camera_.far, camera_.near} {
  if (!view.tiled()) {
    region_ = {-0.5 * view.period, 0.5 * view.period};
    return;
  }
  const double farthest = most_tiles * largest(view.period) * camera_.per_length;
  narrow({-farthest, farthest});
  for (const double z : {depths_.low, depths_.high}) {
    const Vec3 offset = point_at(z) - view.center;
    const double side = side_at(z) * view.pixel();
    region_.include(Box{offset - side, offset + side});
  }
}

Vec3 Beam::point_at(double z) const {
  return view_.center + from_screen(camera_, from_picture(camera_, {column_, row_, z}));
}

Box Beam::section_at(double z) const {
  return {from_picture(camera_, {column_ - reach_, row_ - reach_, z}),
          from_picture(camera_, {column_ + reach_, row_ + reach_, z})};
}

bool Beam::may_hold(const Box& offsets) const {
  const Vec3 middle = to_screen(camera_, offsets.middle()), reach = reach_on_screen(camera_, 0.5 * offsets.size());
  const Vec3 extent =
      reach + 1e-12 * (glm::abs(middle) + largest(reach) + largest({column_, row_, 0}));  // And rounding.
  const double low = std::max(middle.z - extent.z, depths_.low), high = std::min(middle.z + extent.z, depths_.high);
  if (low > high) return false;
  Box swept = section_at(low);
  swept.include(section_at(high));
  const Vec3 apart = glm::abs(swept.middle() - middle) - 0.5 * swept.size() - extent;
  return apart.x <= 0 && apart.y <= 0;
}

std::vector<Vec3> Beam::origins(const Box& box) const {
  const Box offsets{box.low - view_.center, box.high - view_.center};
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
