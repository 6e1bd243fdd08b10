// Sorts particles into cells, and their numbers into columns, without taking them off their GPU.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "card/array.hpp"
#include "core/strided.hpp"

namespace hubble::card {

// What some numbers come to. Those that are not finite are only counted.
struct Tally {
  static constexpr double endless = std::numeric_limits<double>::infinity();

  double low = endless;
  double high = -endless;
  double least = endless;  // The least size but 0.
  double sum = 0;
  uint32_t not_finite = 0;

  constexpr Tally operator+(const Tally& other) const {
    return {low < other.low ? low : other.low, high > other.high ? high : other.high,
            least < other.least ? least : other.least, sum + other.sum, not_finite + other.not_finite};
  }
};

// There is at least one number, here and below.
Tally survey(const Strided& numbers, uint32_t count);

// For each slot, the index of its particle. The particles follow a Hilbert curve through a cube, so that each run of
// `cell` slots is compact, and within a run they are shuffled. Positions must be finite, and lie in the cube.
struct Cube {
  std::array<double, 3> corner;
  double side;
};
std::shared_ptr<const Array<uint32_t>> order_along_curve(const std::array<Strided, 3>& position, uint32_t count,
                                                         Cube cube, uint32_t cell);

// The float that a number becomes.
struct Narrowing {
  enum Kind : uint8_t { rounded, residual, test };  // The residual is what the rounded float lacks.

  Kind kind = rounded;
  // A test gives 1 or 0, as the number is below, at or above the limit. A number that is not finite gives 0.
  double limit = 0;
  bool passes_below = false, passes_at = false, passes_above = false;
};

struct Gathered {
  static constexpr uint32_t head = 16;

  std::shared_ptr<const Array<float>> values;  // By slot. A number that is not finite has become NaN.
  std::vector<Tally> cells;
  std::vector<float> heads;  // The first `head` values of each cell.
};
Gathered gather(const Strided& numbers, Narrowing narrowing, const Array<uint32_t>& order, uint32_t cell);
Gathered keep(const Strided& by_slot, uint32_t count, uint32_t cell);  // For numbers that are in order already.

}  // namespace hubble::card
