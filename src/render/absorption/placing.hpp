// Puts the planes of depth where they matter. Within a plane, light and dust count as evenly mixed. So planes are thin
// where light gets out, where dust hides it, and above all where the one gives way to the other.
//
// They depend on the samples without a jump, so that nothing flickers as the view turns.
#pragma once

#include <span>

#include "render/absorption/sample.hpp"

namespace hubble {

// The amounts of `dust` are cross-sections in square pixels, and there is at least one.
DepthPlanes place_planes(std::span<const Speck> light, std::span<const Speck> dust, const KernelCamera& camera,
                         int count);

}  // namespace hubble
