// One quantity of the shown particles, brought to the master in the file's order.
#pragma once

#include <string>

#include "hubble/measurement.hpp"
#include "jobs/master.hpp"

namespace hubble {

// It keeps what it chose of the view in the settings, since a quantity may depend on that.
ParticleValues particle_values(const Master& master, Settings& settings, const std::string& quantity);

std::string unit_of_values(const std::string& quantity, const Settings& settings, const Facts& facts);

}  // namespace hubble
