// The default view. It frames where the shown particles are by number, so that neither strays nor a zoom run's heavy
// boundary shrink them to a dot, and it shows a filled periodic box whole. It reads only the viewer's sample.
#pragma once

#include "core/geometry.hpp"

namespace hubble {

class Viewer;

Vec3 default_center(Viewer& viewer);
double default_width(Viewer& viewer);  // About the viewer's centre.

}  // namespace hubble
