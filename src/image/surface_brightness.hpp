// Surface brightness in magnitudes. Colours are always worked out from the light itself, and only the words change.
#pragma once

#include <algorithm>
#include <cmath>

#include "image/scale.hpp"

namespace hubble {

inline constexpr const char* magnitude_label = "mag/arcsec²";

struct MagnitudeScale {
  double zero_point = 0;  // The magnitude of the light 1.

  double magnitude(double light) const { return zero_point - 2.5 * std::log10(light); }
  double light(double magnitude) const { return std::pow(10, 0.4 * (zero_point - magnitude)); }

  // Each range has its smaller number first. No light at all has no magnitude, and stands 15 below the bright end.
  Range magnitudes(Range lights) const {
    return {magnitude(lights.high), magnitude(lights.low > 0 ? lights.low : 1e-6 * lights.high)};
  }
  Range lights(Range magnitudes) const { return {light(magnitudes.high), light(magnitudes.low)}; }

  bool operator==(const MagnitudeScale&) const = default;
};

}  // namespace hubble
