// Dense geometric products in Highway's operations, with one product in each lane.
#pragma once

#include <string>

#include "ga/metric.hpp"

namespace hubble::ga {

// NAME(d, a, b, c, aside), on arrays of one vector for each blade. At even intervals it calls aside(0), aside(1)...
// once for each blade, so that memory can be fetched while it computes.
std::string emit_lanes(const std::string& name, const Metric& metric);

}  // namespace hubble::ga
