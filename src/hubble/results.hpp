// What jobs find, as the library returns it.
#pragma once

#include <string>
#include <vector>

#include "hubble/map.hpp"
#include "hubble/measurement.hpp"
#include "jobs/draw.hpp"
#include "jobs/measured.hpp"

namespace hubble {

// A unit of the file is spelled as a multiple of the physical one: "1e+10 solMass".
std::string unit_name(const Units& units, const Dimension& dimension, UnitSystem system);

Map map_of(const Shot& shot);  // Its first layer.
Measurements measurements_of(std::vector<Measured> measured, const Gauge& gauge);

}  // namespace hubble
