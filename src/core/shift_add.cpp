#include "core/shift_add.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace hubble {
namespace {

// Fixed point, with room for numbers below 4.
constexpr int point = 61;
constexpr int64_t one = int64_t{1} << point;

// 2 atanh(u) = ln((1 + u)/(1 - u)), by its series: the compiler's arithmetic is exact where a library's log may not be.
constexpr double log_of_ratio(double u) {
  double sum = 0;
  for (int n = 41; n >= 1; n -= 2) sum = sum * u * u + 1.0 / n;
  return 2 * u * sum;
}

// log2(1 + 2^-k).
constexpr auto logarithms = [] {
  std::array<int64_t, shift_add_most_bits + 2> table{};
  for (size_t k = 0; k < table.size(); ++k) {
    const double u = 1 / static_cast<double>((int64_t{2} << k) + 1);
    table[k] = static_cast<int64_t>(log_of_ratio(u) / log_of_ratio(1.0 / 3) * one);
  }
  return table;
}();

struct Pair {
  int64_t power = one;
  int64_t logarithm = 0;
};

// Multiplies the power by each 1 + 2^-k that keeps the pair within its goal. After step k the power is short by a
// factor below 1 + 2^-k. That is less than (1 + 2^-(k+1))^2, so no factor is needed twice.
template <class Fits>
Pair climb(int bits, Fits fits) {
  Pair pair;
  for (int k = 1; k <= std::clamp(bits, 1, shift_add_most_bits) + 1; ++k) {
    const Pair step{pair.power >> k, logarithms[k]};
    // A mask, because the branch would be a coin toss.
    const int64_t taken = -static_cast<int64_t>(fits(Pair{pair.power + step.power, pair.logarithm + step.logarithm}));
    pair.power += step.power & taken;
    pair.logarithm += step.logarithm & taken;
  }
  return pair;
}

}  // namespace

double shift_add_log2(float x, int bits) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (x < 0) return std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(x)) return x;
  const auto wide = std::bit_cast<int64_t>(static_cast<double>(x));  // No float is a subnormal double.
  const int64_t goal = one | (wide & ((int64_t{1} << 52) - 1)) << (point - 52);
  const Pair pair = climb(bits, [goal](Pair next) { return next.power <= goal; });
  return static_cast<double>((wide >> 52) - 1023) + static_cast<double>(pair.logarithm) / one;
}

float shift_add_exp2(double y, int bits) {
  if (std::isnan(y)) return std::numeric_limits<float>::quiet_NaN();
  if (y >= 128) return std::numeric_limits<float>::infinity();
  if (y < -151) return 0;
  const double whole = std::floor(y);
  const auto goal = static_cast<int64_t>((y - whole) * one);
  const Pair pair = climb(bits, [goal](Pair next) { return next.logarithm <= goal; });
  const auto scale = std::bit_cast<double>((static_cast<int64_t>(whole) + 1023 - point) << 52);
  return static_cast<float>(static_cast<double>(pair.power) * scale);
}

}  // namespace hubble
