#pragma once

#include "core/family.hpp"

namespace hubble {

// Dark particles of up to so many times the least mass count as the lightest. Zoom levels differ in mass by factors of
// 8; masses within a level may differ by rounding or a little more.
inline constexpr double highres_tolerance = 1.1;

// SWIFT keeps its neutrinos in type 6. They are dark, and often lighter than the dark matter, but resolve nothing.
constexpr bool may_be_highres(Family family, int type) { return family == Family::dark && type != 6; }

}  // namespace hubble
