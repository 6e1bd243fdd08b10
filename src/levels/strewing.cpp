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
      const double below = at - box.low[axis], above = box.high[axis] - at;
      const double nearness = std::max(1 - std::min(below, above) / half_side, 0.0);
      // With this range of steps, an even medium keeps its density at the face within about a fifth.
      at += (below < above ? -half_side : half_side) * nearness * random.uniform(0.3, 1.3);
    }
  }
}

}  // namespace hubble::levels
