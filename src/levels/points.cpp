#include "levels/points.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::levels {

// A kernel with just the variance of its particles leaves dips between neighbouring clusters, which line up along the
// cuts of the tree. A wider one closes them, but blurs what varies. So it is widened only where the medium is even.
//
// Where the particles' h differ much, a few wide ones set the mean square, while most of the mass lies in a peak. The
// kernel then takes the h that keeps the mean of 1/h, if that is lognormal, and with it the peak's mass in a plane. The
// scatter is narrowed too, but only in a small cluster: a large one is wide because it holds several peaks.
double drawn_h(const Point& point) {
  const double scatter = point.scatter / spline_variance, root = std::sqrt(1 + point.unevenness);
  if (!(scatter > 0 || point.unevenness > 0)) return std::sqrt(point.h2);
  const double widening = 1 + 2 / (1 + point.unevenness / 0.05);
  const double narrowed = scatter * std::pow(static_cast<float>(1 + point.unevenness),
                                             static_cast<float>(-point.h2 / (point.h2 + scatter)));
  return std::sqrt(std::max(point.h2 / (root * std::sqrt(root)) + narrowed, widening * narrowed));
}

void Points::append(const Points& other) {
  width = other.width;
  points.insert(points.end(), other.points.begin(), other.points.end());
  values.insert(values.end(), other.values.begin(), other.values.end());
}

}  // namespace hubble::levels
