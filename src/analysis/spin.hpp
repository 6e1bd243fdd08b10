// The orientation of a galaxy. It comes from gas and stars, whatever is selected; from dark matter if the object at
// the centre has none.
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

// The object at a centre.
struct Core {
  Family family = Family::star;  // Its stars, or else its gas, or else its dark matter.
  double radius = 0;             // The smallest that holds half of that family's mass within 20 times itself.
};

// A family that only lies about the object, such as distant gas about a dark halo, is passed over.
Core core_at(const Subject& subject, Vec3 center);
inline double half_mass_radius(const Subject& subject, Vec3 center) { return core_at(subject, center).radius; }

// Within `radius`, or else the half-mass radius.
Spin measure_spin(const Subject& subject, Vec3 center, std::optional<double> radius = std::nullopt);
// The same for an object that ends at this sphere, such as a halo. Nothing outside it is looked at.
Spin measure_spin_inside(const Subject& subject, Sphere object, std::optional<double> radius);

}  // namespace hubble
