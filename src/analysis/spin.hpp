// The orientation of a galaxy. It comes from gas and stars, whatever is selected; from dark matter if there are none.
#pragma once

#include <optional>

#include "analysis/subject.hpp"

namespace hubble {

struct Spin {
  Vec3 axis{0, 0, 1};  // Of the angular momentum, with length 1.
  Vec3 velocity{0};    // The region's mean, by mass: the rest frame.
  double radius = 0;   // Of the region.

  Quat face_on() const;  // The axis points at the viewer.
  Quat edge_on() const;  // The axis points up.
};

// Of the galaxy at the centre: the smallest radius that holds half of the stellar mass within 20 times itself.
// Gas stands in for absent stars, and dark matter for both.
double half_mass_radius(const Subject& subject, Vec3 center);

// Within `radius`, or else the half-mass radius.
Spin measure_spin(const Subject& subject, Vec3 center, std::optional<double> radius = std::nullopt);

}  // namespace hubble
