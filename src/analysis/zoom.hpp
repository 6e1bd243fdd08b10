// Tells the heavy dark particles that surround a zoom run from those that it resolves.
#pragma once

#include <span>

#include "analysis/subject.hpp"
#include "dataset/highres.hpp"

namespace hubble {

// In a run that is no zoom, no particle is too heavy.
struct Zoom {
  double resolved_mass = infinity;  // That of a resolved dark particle.
  double resolved_share = 1;        // Of the dark mass.

  bool has_boundary() const { return resolved_mass < infinity; }
  bool is_boundary(Family family, double mass) const {
    return family == Family::dark && mass > highres_tolerance * resolved_mass;
  }
};

// A zoom run has a fair number of dark particles of the least mass, and the others are much heavier.
// From a sample, for framing, those of up to four times that mass count as resolved too.
Zoom zoom_of(std::span<const double> dark_masses);
Zoom zoom_of(const Subject& subject);  // From all the dark particles, whatever the subject selects.

}  // namespace hubble
