#pragma once

#include <string>

#include "jobs/master.hpp"

namespace hubble {

// Throws if the particles could not be written there with these settings, so that a long job fails before it starts.
void check_particles_writable(const Settings& settings, const Facts& facts, const std::string& path);

// Saves the particles as an atlas if the name ends as an HDF5 file's does, and otherwise as a .pot.
void write_particles(const Master& master, const Settings& settings, const std::string& path);

}  // namespace hubble
