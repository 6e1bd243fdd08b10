// Finds centres and orientations.
#pragma once

#include <cstdint>
#include <optional>

#include "jobs/master.hpp"

namespace hubble {

enum class Landmark { box, mass, densest, shrink, id, marks };

Vec3 find_center(const Master& master, const Settings& settings, Landmark landmark, int64_t id = 0);

// Shrinking spheres, from the given one.
Vec3 refine_center(const Master& master, const Settings& settings, Sphere start);

// Turns the galaxy at the centre, and takes its rest frame. A centre that nobody chose first moves onto the galaxy
// that the particles on show belong to.
void orient(const Master& master, Settings& settings, Attitude attitude, std::optional<double> radius = {});

Moment moment_of(const Settings& settings, Source& source);

// Whether `follow` has anything to keep to: the halo that was chosen, or else the marked particles.
inline bool can_follow(const Settings& settings) {
  return settings.camera.halo ? settings.camera.halo->center.has_value() : settings.marks != nullptr;
}

// The centre of the halo's core or of the marks; nothing, with a warning, at a time that has none of those particles.
std::optional<Vec3> center_to_follow(const Master& master, const Settings& settings);

// Puts the centre there, if `follow` is on and the time has changed. It keeps the core that it found in the settings.
void keep_following(const Master& master, Settings& settings);

}  // namespace hubble
