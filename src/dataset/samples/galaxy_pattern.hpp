// Where the matter of the sample galaxies' discs lies at time 0, before the wave moves it.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "core/random.hpp"

namespace hubble::galaxy {

// Surface densities at a point of the plane (kpc), up to a constant factor.
double gas_pattern(double x, double y);
double old_star_pattern(double x, double y);
double arm_star_pattern(double x, double y);  // Stars of under 1 Gyr, which lie in broad arms just ahead of the gas.

// Two smooth random numbers for a point of the plane, each with a spread of about 1/2 and features of under a kpc.
std::pair<double, double> ripples_at(double x, double y);

// Draws points that follow a surface density, from a table of it.
class Pattern {
 public:
  Pattern(const std::function<double(double x, double y)>& surface_density, int side);  // `side` is a power of two.

  struct Point {
    double radius = 0;
    double azimuth = 0;
    double share = 0;  // Of the whole mass, per kpc² around the point.
  };
  // Any run of indices covers the disc more evenly than random points would, as a relaxed gas does.
  Point draw(uint64_t index, Random& random) const;

 private:
  int side_;
  std::vector<double> cumulative_;  // Shares of the cells before each, in Morton order; ends with 1.
  std::vector<uint32_t> guide_;     // The cell in which each equal step of the share begins.
};

}  // namespace hubble::galaxy
