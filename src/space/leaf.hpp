#pragma once

#include <array>
#include <cmath>

#include "space/point.hpp"

namespace hubble::space {

// Up to 16 points, laid out for vector loads.
struct Leaf {
  static constexpr size_t width = 16;

  std::array<std::array<double, width>, 3> at;  // NaN in the unused places, which come last.
  std::array<Label, width> labels;

  Vec3 position(size_t i) const { return {at[0][i], at[1][i], at[2][i]}; }
  Point point(size_t i) const { return {{at[0][i], at[1][i], at[2][i]}, labels[i]}; }
  size_t size() const {
    size_t used = width;
    while (std::isnan(at[0][used - 1])) --used;
    return used;
  }
};

}  // namespace hubble::space
