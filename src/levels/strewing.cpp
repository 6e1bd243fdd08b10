#include "levels/strewing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/random.hpp"

namespace hubble::levels {

void strew(std::span<Point> points) {
  Box box;
  for (const Point& point : points) box.include(point.position);
  Random random(8, points.size());
  for (Point& point : points) {
    if (!(point.scatter > 0)) continue;
    const double half_side = std::numbers::sqrt3 * std::sqrt(point.scatter);  // Of a cube with that variance.
    for (int axis = 0; axis < 3; ++axis) {
      double& at = point.position[axis];
      const double depth = std::min(at - box.low[axis], box.high[axis] - at) / half_side;
      // An abrupt end would leave a ripple of its own.
      at += std::clamp(1.25 - depth / 1.6, 0.0, 1.0) * random.uniform(-half_side, half_side);
    }
  }
}

}  // namespace hubble::levels
