// Whether two particles are friends. Every back end rounds each step of the distance alike, with no fused operation, as
// NumPy does. The bounds for boxes take the same steps, so rounding never puts a pair of their points outside them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "space/space.hpp"

namespace hubble::space {

// The functions are constexpr so that a GPU can call them. Those for boxes take anything with a `low` and a `high`.
// Without `wraps` they ignore the period, which gives the same verdict wherever may_wrap() is false.
struct Reach {
  Reach(const Space& space, double length) : side{space.side().x, space.side().y, space.side().z} {
    limit2 = std::min(length * length, std::numeric_limits<double>::max());
    while (std::sqrt(limit2) > length) limit2 = std::nextafter(limit2, 0);
    while (std::sqrt(std::nextafter(limit2, infinity)) <= length) limit2 = std::nextafter(limit2, infinity);
  }

  template <bool wraps = true, class A, class B>
  constexpr double distance2(const A& a, const B& b) const {
    return sum_of_squares([&](int axis) {
      const double offset = __builtin_fabs(a[axis] - b[axis]);
      return wraps ? lesser(offset, side[axis] - offset) : offset;
    });
  }

  // No two points of the boxes are nearer than this.
  template <bool wraps = true, class A, class B>
  constexpr double gap2(const A& a, const B& b) const {
    return sum_of_squares([&](int axis) {
      const double ahead = a.low[axis] - b.high[axis], behind = b.low[axis] - a.high[axis];
      const double gap = greater(ahead, behind);
      return greater(wraps ? lesser(gap, side[axis] + lesser(ahead, behind)) : gap, 0);
    });
  }

  template <bool wraps = true, class A, class B>
  constexpr bool touches(const A& a, const B& b) const {
    return gap2<wraps>(a, b) <= limit2;
  }

  // Whether each point of one box is a friend of each point of the other.
  template <class A, class B>
  constexpr bool covers(const A& a, const B& b) const {
    return sum_of_squares([&](int axis) { return lesser(span(a, b, axis), side[axis] / 2); }) <= limit2;
  }

  // Whether points of the two boxes could be friends by way of a periodic edge.
  template <class A, class B>
  constexpr bool may_wrap(const A& a, const B& b) const {
    bool may = false;
    for (int axis = 0; axis < 3; ++axis) may |= square(greater(side[axis] - span(a, b, axis), 0)) <= limit2;
    return may;
  }

  std::array<double, 3> side;  // It is infinite where an axis is open.
  double limit2 = 0;           // The largest number whose square root is at most the linking length.

 private:
  static constexpr double lesser(double a, double b) { return a < b ? a : b; }
  static constexpr double greater(double a, double b) { return a > b ? a : b; }
  static constexpr double square(double value) {
#ifdef __CUDA_ARCH__
    if (!__builtin_is_constant_evaluated()) return __dmul_rn(value, value);  // nvcc never fuses this with a sum.
#endif
    return value * value;
  }
  template <class Along>
  static constexpr double sum_of_squares(Along along) {
    return square(along(0)) + square(along(1)) + square(along(2));
  }
  template <class A, class B>
  static constexpr double span(const A& a, const B& b, int axis) {
    return greater(a.high[axis] - b.low[axis], b.high[axis] - a.low[axis]);
  }
};

}  // namespace hubble::space
