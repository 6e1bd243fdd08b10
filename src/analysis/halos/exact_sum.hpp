// Sums in fixed point. They do not depend on the order of their terms, and so not on the threads or the ranks.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/geometry.hpp"

namespace hubble::halos {

// Turns numbers into whole steps. A number of the size `bound` has just under 2^bits of them.
class FixedPoint {
 public:
  explicit FixedPoint(double bound, int bits = 56)
      : per_unit_(std::isnormal(bound) ? std::ldexp(1.0, std::min(bits - 1 - std::ilogb(bound), 1000)) : 1) {}

  int64_t steps(double value) const { return static_cast<int64_t>(value * per_unit_); }
  double value(double steps) const { return steps / per_unit_; }

 private:
  double per_unit_;
};

// Up to 2^35 terms, of up to 2^56 steps each. Two such sums add word by word, as World::all_reduce() does it.
class ExactSum {
 public:
  void add(int64_t steps) {
    high_ += static_cast<uint64_t>(steps >> low_bits);
    low_ += static_cast<uint64_t>(steps) & ((uint64_t{1} << low_bits) - 1);
  }
  void add(const ExactSum& other) {
    high_ += other.high_;
    low_ += other.low_;
  }
  double steps() const {
    return std::ldexp(static_cast<double>(static_cast<int64_t>(high_)), low_bits) + static_cast<double>(low_);
  }

 private:
  static constexpr int low_bits = 28;

  uint64_t high_ = 0;
  uint64_t low_ = 0;
};

class ExactVector {
 public:
  void add(Vec3 term, const FixedPoint& scale) {
    for (int axis = 0; axis < 3; ++axis) sums_[axis].add(scale.steps(term[axis]));
  }
  void add(const ExactVector& other) {
    for (int axis = 0; axis < 3; ++axis) sums_[axis].add(other.sums_[axis]);
  }
  Vec3 value(const FixedPoint& scale) const {
    return {scale.value(sums_[0].steps()), scale.value(sums_[1].steps()), scale.value(sums_[2].steps())};
  }

 private:
  std::array<ExactSum, 3> sums_;
};

}  // namespace hubble::halos
