#pragma once

#include "dataset/arrays.hpp"
#include "hubble/arrays.hpp"

namespace hubble {

// The caller's description as dataset/ takes it. It throws on this rank alone.
OwnArrays own_arrays_of(const std::vector<ParticleArrays>& particles, const ArrayHeader& header);

// That of a column with this ArrayView::unit. A unit that Hubble cannot read is kept as a label.
Dimension dimension_named(const std::string& unit);
// The same for a column of arrays in these units. In a cosmological run its parsecs, and the volume of a mass density,
// become the arrays' lengths, so that they are comoving wherever those are.
Dimension dimension_named(const std::string& unit, const Units& units);

}  // namespace hubble
