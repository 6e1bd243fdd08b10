// From the options `contour` and `arrows` to the further layers that the ranks draw for them.
#pragma once

#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

// The scene must have its other layers already.
void add_overlays(Scene& scene, const Settings& settings, const Facts& facts);

void check_overlays(const Settings& settings, const Facts& facts);   // Throws if their particles lack what they show.
void drop_lacking_overlays(const Facts& facts, Settings& settings);  // Clears those that it would refuse, and says so.

}  // namespace hubble
