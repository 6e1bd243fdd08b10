// The typical size of a family's numbers, which no outlier moves and which is the same on any number of ranks.
#pragma once

#include <span>

#include "dataset/group.hpp"
#include "parallel/world.hpp"

namespace hubble {

// The medians of the binary exponents, among the particles where they are not 0.
struct Typical {
  int length = 0;  // Of the largest coordinate.
  int mass = 0;
};

Typical typical_exponents(const World& world, std::span<const Group* const> groups);  // Collective.

}  // namespace hubble
