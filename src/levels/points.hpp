// Particles as merging sees them, whether they are real or merged already. Lengths are in the file's units.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace hubble::levels {

inline constexpr double spline_variance = 0.3;  // Of the kernel along one axis, in h^2.

struct Point {
  Vec3 position{0};
  // What it adds to a map, which is neither 0 nor NaN. Where one particle stands for the others, this counts them.
  double amount = 1;
  double h2 = 0;          // The mean square of its particles' own smoothing lengths.
  double scatter = 0;     // The variance of their positions along one axis. It is 0 for a real particle.
  double unevenness = 0;  // The variance of their h^2 over the square of its mean. So is this.
};

// The smoothing length that a point is drawn with. That of a real particle is its own.
double drawn_h(const Point& point);

struct Points {
  std::vector<Point> points;
  size_t width = 0;            // How many values each point carries.
  std::vector<double> values;  // Those of one point after another.

  size_t size() const { return points.size(); }
  std::span<const double> values_of(size_t point) const { return std::span(values).subspan(point * width, width); }
  void append(const Points& other);
};

}  // namespace hubble::levels
