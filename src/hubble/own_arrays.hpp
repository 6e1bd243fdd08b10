#pragma once

#include "dataset/arrays.hpp"
#include "hubble/arrays.hpp"

namespace hubble {

// The caller's description as dataset/ takes it. It throws on this rank alone.
OwnArrays own_arrays_of(const std::vector<ParticleArrays>& particles, const ArrayHeader& header);

// That of a column with this ArrayView::unit. A unit that Hubble cannot read is kept as a label.
Dimension dimension_named(const std::string& unit);

}  // namespace hubble
