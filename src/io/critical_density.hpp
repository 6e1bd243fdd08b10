#pragma once

#include <optional>

#include "io/units.hpp"

namespace hubble {

// At the units' expansion factor, as the file would store a density: in its units, and comoving. There is none if the
// cosmology or the units are not known.
std::optional<double> critical_density(const Units& units);

}  // namespace hubble
