#pragma once

#include <vector>

#include "core/size.hpp"

namespace hubble {

// A finished map: one physical value a pixel. Row 0 is the bottom.
struct Map {
  Size size{0, 0};
  std::vector<float> values;
  bool empty_is_nan = false;  // Maps of a quantity mark empty pixels with NaN, the others with 0.

  float at(int column, int row) const { return values[static_cast<size_t>(row) * size.width + column]; }
};

}  // namespace hubble
