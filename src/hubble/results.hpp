// What jobs find, as the library returns it.
#pragma once

#include <string>
#include <vector>

#include "hubble/map.hpp"
#include "hubble/measurement.hpp"
#include "jobs/draw.hpp"
#include "jobs/measured.hpp"

namespace hubble {

Map map_of(const Shot& shot);  // Its first layer.
Measurements measurements_of(std::vector<Measured> measured, const Gauge& gauge);

}  // namespace hubble
