// The points from which the default view is chosen.
#pragma once

#include <vector>

#include "io/atlas/view_samples.hpp"
#include "session/source.hpp"

namespace hubble {

// Some of the shown particles, less a zoom run's heavy boundary. Cuts that would start a search are left out,
// and so are all if nothing passes them.
std::vector<Vec3> points_to_frame(const Settings& settings, const Facts& facts, Source& source);

// Those that an atlas of these particles keeps: for all families together, and for each alone.
std::vector<io::atlas::ViewSample> view_samples_of(const Settings& settings, const Facts& facts, Source& source);

}  // namespace hubble
