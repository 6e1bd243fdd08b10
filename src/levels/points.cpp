#include "levels/points.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::levels {

// A kernel with just the variance of its particles leaves dips between neighbouring clusters, which line up along the
// cuts of the tree. A wider one closes them, but blurs what varies. So it is widened only where the medium is even.
double drawn_h(const Point& point) {
  const double widening = 1 + 2 / (1 + point.unevenness / 0.05);
  return std::sqrt(std::max(point.h2 + point.scatter / spline_variance, widening * point.scatter / spline_variance));
}

void Points::append(const Points& other) {
  width = other.width;
  points.insert(points.end(), other.points.begin(), other.points.end());
  values.insert(values.end(), other.values.begin(), other.values.end());
}

}  // namespace hubble::levels
