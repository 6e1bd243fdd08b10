// Changes to a map's values that keep it in floats where floats can hold it, and in doubles otherwise.
#pragma once

#include <vector>

#include "hubble/map.hpp"

namespace hubble {

void set_values(Map& map, std::vector<double> values);

// Multiplies every pixel by the factor, and by 2 to the power of the exponent.
void multiply(Map& map, double factor, int exponent = 0);

}  // namespace hubble
