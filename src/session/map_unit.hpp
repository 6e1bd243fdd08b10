// The unit that map-unit names.
#pragma once

#include <string_view>

#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

// From the file's units to that one. It is a usage error if it does not suit the legend.
Conversion named_unit(const Legend& legend, const Settings& settings, const Facts& facts);

bool names_magnitudes(std::string_view unit);      // Whether it is mag/arcsec^2, in any of its spellings.
Conversion unit_of_magnitudes(double factor = 1);  // The factor leads to L☉/pc².
// Throws unless a unit counts Suns, as a band's light must: the Sun's light in one band is not L☉'s 3.8e33 erg/s.
void require_solar_luminosities(std::string_view unit);

}  // namespace hubble
