// Maps by brute force in double precision, straight from their definitions. It shares no code with the kernels.
#pragma once

#include <functional>
#include <vector>

#include "hubble/map.hpp"
#include "io/snapshot.hpp"
#include "render/mode.hpp"
#include "render/view.hpp"

namespace hubble::test {

struct Body {
  Vec3 position{0};
  double mass = 1;
  double h = 0;
  double value = 1;  // What max and nearest show.
};
using Bodies = std::vector<Body>;
using Values = std::vector<double>;

// With the density as the value.
Bodies bodies_of(const Snapshot& snapshot);

// Empty pixels are 0.
Values exact_map(const Bodies& bodies, const View& view, Mode mode);
// A `project` map of light, with all bodies drawn one by one from the front. The dust's masses are cross-sections.
Values exact_dimmed_map(const Bodies& light, const Bodies& dust, const View& view);

struct Errors {
  double total = 0;    // Relative.
  double l1 = 0;       // The sum of the differences' sizes, over the sum of the exact map's.
  double dex = 0;      // The 99th percentile, among the pixels above 1% of the median.
  double unequal = 0;  // The share of the lit pixels that differ by more than rounding.
};
Errors errors_of(const Map& map, const Values& exact);

}  // namespace hubble::test
