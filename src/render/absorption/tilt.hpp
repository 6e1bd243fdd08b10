// Seen at a slant, a thin disc of dust reaches far in depth, and few planes would lie within it on any one ray. Planes
// that are tilted as the disc is resolve it as well as they do from above.
#pragma once

#include <array>
#include <span>

#include "render/absorption/sample.hpp"

namespace hubble {

// DepthPlanes::tilt for so many planes. It fades to 0 where it would not make the dust thinner.
std::array<float, 2> tilt_for(std::span<const Speck> dust, int planes);

}  // namespace hubble
