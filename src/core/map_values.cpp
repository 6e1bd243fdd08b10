#include "core/map_values.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>

#include "core/narrow.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

constexpr size_t grain = 1 << 16;

// A subnormal pixel, such as the last rim of a kernel, has already lost its digits, and so does not count.
bool floats_hold_product(std::span<const float> values, double factor) {
  const float low = saturated(least_float / std::abs(factor)), high = saturated(largest_float / std::abs(factor));
  std::atomic<bool> holds = true;
  parallel_ranges(values.size(), grain, [&](size_t begin, size_t end, int) {
    uint32_t beyond = 0;
    for (size_t i = begin; i < end; ++i) {
      const float size = std::abs(values[i]);
      beyond += (size >= float{least_float} ? 1 : 0) & (size <= low || size >= high ? 1 : 0);
    }
    if (beyond > 0) holds = false;
  });
  return holds;
}

}  // namespace

void set_values(Map& map, std::vector<double> values) {
  map.values.resize(values.size());
  std::atomic<bool> is_wide = false;
  parallel_ranges(values.size(), grain, [&](size_t begin, size_t end, int) {
    bool all_fit = true;
    for (size_t i = begin; i < end; ++i) {
      const bool fits = fits_float(values[i]);
      map.values[i] = fits ? static_cast<float>(values[i]) : NAN;
      all_fit = all_fit && fits;
    }
    if (!all_fit) is_wide = true;
  });
  map.doubles = is_wide ? std::move(values) : std::vector<double>();
}

void multiply(Map& map, double factor, int exponent) {
  const double whole = std::ldexp(factor, exponent);
  if (whole == 1) return;
  if (!map.is_wide() && std::isnormal(whole) && floats_hold_product(map.values, whole)) {
    parallel_ranges(map.values.size(), grain, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) map.values[i] = static_cast<float>(map.values[i] * whole);
    });
    return;
  }
  std::vector<double> values =
      map.is_wide() ? std::move(map.doubles) : std::vector<double>(map.values.begin(), map.values.end());
  parallel_ranges(values.size(), grain, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i)
      values[i] = std::isnormal(whole) ? values[i] * whole : std::ldexp(values[i] * factor, exponent);
  });
  set_values(map, std::move(values));
}

}  // namespace hubble
