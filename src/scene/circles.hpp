// Haloes and spheres as outlines over a map.
#pragma once

#include <vector>

#include "image/overlays.hpp"
#include "scene/scene.hpp"

namespace hubble {

// The most massive haloes whose outlines pass through the picture, with their numbers and the most massive first, and
// then the spheres if they are outlined. Each is placed, cut by the slab and magnified as a particle at its centre is,
// and is drawn once for each periodic image that shows.
std::vector<Circle> circles_of(const Scene& scene);

}  // namespace hubble
