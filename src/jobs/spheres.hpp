// Sums over a sphere of the shown particles.
#pragma once

#include <vector>

#include "jobs/master.hpp"
#include "jobs/measured.hpp"

namespace hubble {

// What is left out comes from the view, which is chosen if need be: its centre, and half its width.
Sphere sphere_of(const SphereChoice& choice, Settings& settings, Source& source);

// The count and the mass, in all and by family, the centre of mass and the mean velocity.
std::vector<Measured> sum_sphere(const Master& master, const Settings& settings, Sphere sphere);

}  // namespace hubble
