// Asks the ranks for centres and orientations.
#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry.hpp"

namespace hubble {

class Viewer;

enum class Landmark { box, mass, densest, shrink, id, marks };

Vec3 find_center(Viewer& viewer, Landmark landmark, int64_t id = 0);

// Shrinking spheres, from one of this radius round the present centre.
Vec3 refine_center(Viewer& viewer, double radius);

enum class Attitude { face_on, edge_on };

// Turns the galaxy at the centre, and takes its rest frame. A centre that nobody chose first moves onto the galaxy.
void orient(Viewer& viewer, Attitude attitude, std::optional<double> radius);

// The marked particles' centre; nothing, with a warning, at a time that has none of them.
std::optional<Vec3> center_to_follow(Viewer& viewer);

// Puts the centre on the marked particles, if `follow` is on and the time has changed.
void keep_following(Viewer& viewer);

}  // namespace hubble
