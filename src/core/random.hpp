#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/geometry.hpp"

namespace hubble {

// SplitMix64 (Steele, Lea and Flood 2014). A stream for each particle makes samples independent of who draws them.
class Random {
 public:
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(mix(mix(seed + step) + stream * step)) {}

  uint64_t bits() { return mix(state_ += step); }
  uint32_t below(uint32_t limit) { return static_cast<uint32_t>((bits() >> 32) * limit >> 32); }
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }  // In (0, 1).
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  Vec3 direction() {  // Marsaglia 1972.
    for (;;) {
      const double a = uniform(-1, 1), b = uniform(-1, 1), s = a * a + b * b;
      if (s < 1) return {2 * a * std::sqrt(1 - s), 2 * b * std::sqrt(1 - s), 1 - 2 * s};
    }
  }

 private:
  static constexpr uint64_t step = 0x9e3779b97f4a7c15;
  static constexpr uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  uint64_t state_;
};

}  // namespace hubble
