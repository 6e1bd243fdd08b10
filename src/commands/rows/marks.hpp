#pragma once

#include "jobs/master.hpp"

namespace hubble::rows {

// Adds the shown particles in a sphere to the marks, and says how many they are. An empty sphere is an error.
void mark_sphere(const Master& master, Settings& settings, Sphere sphere);

}  // namespace hubble::rows
