#pragma once

#include <vector>

#include "ga/metric.hpp"

namespace hubble::ga {

// The algebras whose dense geometric product the build turns into straight-line code: space, rigid motions, spacetime,
// and the conformal model in both its bases.
inline std::vector<Metric> unrolled_metrics() {
  return {Metric::signature(3, 0), Metric::signature(3, 0, 1), Metric::signature(1, 3), Metric::signature(4, 1),
          Metric::conformal()};
}

}  // namespace hubble::ga
