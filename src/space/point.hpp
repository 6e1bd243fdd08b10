#pragma once

#include <array>
#include <cstdint>

#include "core/geometry.hpp"

namespace hubble::space {

// What a search brings back with each distance. It fills one lane of a vector.
struct Label {
  float mass;
  uint32_t index;  // Among the particles that the tree was built from.
};

// Positions are doubles, so that neither periodic folding nor a file in centimetres costs precision or range.
struct alignas(16) Point {
  std::array<double, 3> at;
  Label label;

  Vec3 position() const { return {at[0], at[1], at[2]}; }
};

}  // namespace hubble::space
