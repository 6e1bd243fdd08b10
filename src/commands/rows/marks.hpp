#pragma once

#include <cstdint>
#include <span>

#include "jobs/master.hpp"

namespace hubble::rows {

// Adds the shown particles in a sphere to the marks, and says how many they are. An empty sphere is an error.
void mark_sphere(const Master& master, Settings& settings, Sphere sphere);
void mark_and_tell(Settings& settings, Source& source, std::span<const int64_t> ids);

}  // namespace hubble::rows
