#pragma once

#include "core/geometry.hpp"

namespace hubble {

// Whether a cube of this side is the whole periodic box, but for the rounding of lengths that a file kept as floats.
inline bool is_one_period(double side, Vec3 period) { return largest(glm::abs(period - side)) <= 2e-6 * side; }

}  // namespace hubble
