// The centres of mass keep away from the faces of their block. Drawn without kernels that are wide enough, they leave
// a dark seam there, which lines up along the cuts of the tree. So those near a face are *strewn*: each takes a random
// step toward it, of about its cluster's size. Further in they stay, since that would only add noise.
#pragma once

#include <span>

#include "levels/points.hpp"

namespace hubble::levels {

// They are the points of one block, of which it reads the position and the scatter. The result depends on them alone.
void strew(std::span<Point> points);

}  // namespace hubble::levels
