// Ways to find a centre. All work across periodic edges, and throw if no particle is selected.
#pragma once

#include <cstdint>
#include <optional>

#include "analysis/subject.hpp"

namespace hubble {

// Not collective. A periodic box that the file does not place starts at the origin or is centred on it, if the
// particles' bounds allow.
Vec3 middle_of_box(const SnapshotInfo& info, Vec3 period, const Box& bounds);

// The middle of the periodic box along periodic axes, and of the selected families' bounds along open ones.
Vec3 box_center(const Subject& subject);

// The periodic image of a point that lies in the box.
Vec3 into_box(const Subject& subject, Vec3 point);

// Along a periodic axis that the particles fill, it is their plain mean within the box.
Vec3 center_of_mass(const Subject& subject);

Vec3 densest_point(const Subject& subject);

// Each shrinking sphere is this much smaller than the last, until one holds too few of the first one's particles.
inline constexpr double shrinking_factor = 0.85;
double fewest_in_last_sphere(double count);

// Shrinking spheres (Power et al. 2003), from `start`, or else from the clump with the most particles. In a zoom
// run that clump is sought, and shrunk, without the heavy particles of the boundary.
Vec3 shrunk_center(const Subject& subject, std::optional<Sphere> start = std::nullopt);

// In any family, whatever is selected.
Vec3 position_of_id(const Subject& subject, int64_t id);

}  // namespace hubble
