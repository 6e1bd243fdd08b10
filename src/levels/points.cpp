#include "levels/points.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::levels {

// A kernel with just the variance of its particles leaves dips between neighbouring clusters, which line up along the
// cuts of the tree. With twice their scatter the kernels of an even medium add up to a constant.
double drawn_h(const Point& point) {
  const double least_spread = 2;
  const double variance = std::max(spline_variance * point.h2 + 1 * point.scatter, least_spread * point.scatter);
  return std::sqrt(variance / spline_variance);
}

void Points::append(const Points& other) {
  width = other.width;
  points.insert(points.end(), other.points.begin(), other.points.end());
  values.insert(values.end(), other.values.begin(), other.values.end());
}

}  // namespace hubble::levels
