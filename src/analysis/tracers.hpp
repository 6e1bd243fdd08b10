// The innermost particles of an object, by which it is found again at other times.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/marks.hpp"

namespace hubble {

// The ids of some hundred particles about the sphere's centre, or of about a tenth of those in it if that is fewer.
std::vector<int64_t> innermost_ids(const Subject& subject, Sphere object);

// Where most of the marked particles, which must be few, lie together. Those that have strayed count for next to
// nothing, and yet the result moves smoothly with the particles.
Vec3 center_of_tracers(const Subject& subject, const Marks& marks);

}  // namespace hubble
