#include "dataset/scaled_floats.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <vector>

#include "core/threads.hpp"
#include "expression/precision.hpp"

namespace hubble {
namespace {

constexpr size_t grain = 1 << 16;

template <class T>
Buffer<T> gathered(const Buffer<T>& values, std::span<const uint32_t> places) {
  constexpr size_t ahead = 32;
  if (values.empty()) return {};
  Buffer<T> found(places.size());
  parallel_ranges(places.size(), grain, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      __builtin_prefetch(&values[places[std::min(i + ahead, end - 1)]]);
      found[i] = values[places[i]];
    }
  });
  return found;
}

int typical_exponent(std::span<const double> values) {
  std::vector<int> exponents{0};
  for (size_t i = 0; i < values.size(); i += values.size() / 256 + 1) {
    if (std::isnormal(values[i])) exponents.push_back(std::ilogb(values[i]));
  }
  std::ranges::sort(exponents);
  return Magnitudes::round_exponent(exponents[exponents.size() / 2]);
}

// Returns whether the floats may have lost any of the numbers.
bool narrow_run(std::span<const double> values, float* floats) {
  if (!expression::narrow(values, floats, least_float, largest_float)) return false;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto rounded = static_cast<float>(values[i]);  // Some instruction sets' vectors stop at the largest float.
    floats[i] = std::isinf(rounded) ? NAN : rounded;
  }
  return !std::ranges::all_of(values, fits_float);
}

}  // namespace

ScaledFloats ScaledFloats::at(std::span<const uint32_t> places) const {
  return {gathered(floats, places), exponent, gathered(doubles, places)};
}

ScaledFloats scaled_floats(Buffer<double> values) {
  std::vector<Magnitudes> found(thread_count());
  parallel_ranges(values.size(), grain, [&](size_t begin, size_t end, int thread) {
    Magnitudes some;
    for (double& value : values.span().subspan(begin, end - begin)) {
      if (std::isinf(value)) value = NAN;
      some.include(value);
    }
    found[thread].include(some);
  });
  Magnitudes all;
  for (const Magnitudes some : found) all.include(some);

  const int exponent = all.fit_floats() ? 0 : std::clamp(all.middle_exponent(), -1000, 1000);
  const bool is_wide = !all.fit_floats(exponent);
  ScaledFloats scaled{Buffer<float>(values.size()), is_wide ? typical_exponent(values.span()) : exponent};
  const double factor = std::ldexp(1.0, -scaled.exponent);
  parallel_ranges(values.size(), grain, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      if (is_wide) values[i] = with_float_digits(values[i]);
      scaled.floats[i] = saturated(values[i] * factor);
    }
  });
  if (is_wide) scaled.doubles = std::move(values);
  return scaled;
}

Field field_of(ScaledFloats values_by_slot, std::span<const Cell> cells) {
  if (!values_by_slot.doubles.empty())
    return Field(std::make_shared<const Column>(std::move(values_by_slot.doubles), cells));
  return Field().add(std::make_shared<const Column>(std::move(values_by_slot.floats), cells),
                     std::ldexp(1.0, values_by_slot.exponent));
}

Field computed_field(std::span<const Cell> cells, const FillDoubles& fill) {
  constexpr size_t run = 1024;
  const size_t count = cells.empty() ? 0 : size_t{cells.back().begin} + cells.back().count;
  Buffer<float> floats(count);
  std::atomic<bool> is_beyond = false;
  parallel_ranges(count, grain, [&](size_t begin, size_t end, int) {
    std::array<double, run> room;
    for (; begin < end && !is_beyond; begin += run) {
      const std::span<double> values = std::span(room).first(std::min(run, end - begin));
      fill(begin, values);
      if (narrow_run(values, &floats[begin])) is_beyond = true;
    }
  });
  if (!is_beyond) return field_of({std::move(floats)}, cells);

  floats = {};
  Buffer<double> values(count);
  parallel_ranges(count, grain, [&](size_t begin, size_t end, int) {
    for (; begin < end; begin += run) fill(begin, values.span().subspan(begin, std::min(run, end - begin)));
  });
  return field_of(scaled_floats(std::move(values)), cells);
}

}  // namespace hubble
