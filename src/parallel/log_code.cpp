#include "parallel/log_code.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/shift_add.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parallel/log_code.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

#ifndef HUBBLE_LOG_CODE_TABLES
#define HUBBLE_LOG_CODE_TABLES
namespace hubble::log_code {
namespace {

constexpr int mantissa_bits = 23, step_bits = 9, lookup_bits = 12;
constexpr int32_t steps = 1 << step_bits, mantissa_mask = (1 << mantissa_bits) - 1;
constexpr auto minus_infinity = static_cast<int32_t>(0xff800000);
constexpr int32_t code_sign = 0x8000;  // Alone, it stands for minus infinity, as 0 does for zero.

// Of the 64 octaves, the lowest is left to the two special codes, and the highest to values that round up.
constexpr int top_octave = 62;

struct Tables {
  std::array<int32_t, 1 << lookup_bits> step_of_mantissa{};  // By its leading bits; up to `steps` inclusive.
  std::array<int32_t, steps> mantissa_of_step{};

  Tables() {
    constexpr int precision = 20;
    for (size_t i = 0; i < step_of_mantissa.size(); ++i) {
      const float middle = 1 + (static_cast<float>(i) + 0.5F) / static_cast<float>(step_of_mantissa.size());
      step_of_mantissa[i] = static_cast<int32_t>(std::lround(shift_add_log2(middle, precision) * steps));
    }
    for (size_t i = 0; i < mantissa_of_step.size(); ++i) {
      const float power = shift_add_exp2(static_cast<double>(i) / steps, precision);
      mantissa_of_step[i] = std::bit_cast<int32_t>(power) & mantissa_mask;
    }
  }
};

const Tables& tables() {
  static const Tables built;
  return built;
}

}  // namespace
}  // namespace hubble::log_code
#endif

HWY_BEFORE_NAMESPACE();
namespace hubble::log_code::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;

// Calls step(tag, first) on whole vectors, and then on each value that is left.
template <class Step>
HWY_INLINE void in_vectors(size_t count, Step step) {
  const ScalableTag<int32_t> whole;
  size_t i = 0;
  for (; i + Lanes(whole) <= count; i += Lanes(whole)) step(whole, i);
  for (; i < count; ++i) step(CappedTag<int32_t, 1>(), i);
}

template <class D>
HWY_INLINE Vec<D> load_bits(D d, const float* values) {
  return BitCast(d, LoadU(RebindToFloat<D>(), values));
}

template <class D>
HWY_INLINE Vec<D> exponent_of(D d, Vec<D> bits) {
  return And(ShiftRight<mantissa_bits>(bits), Set(d, 0xff));
}

template <class D>
HWY_INLINE Mask<D> is_zero(D d, Vec<D> bits) {
  return Eq(ShiftLeft<1>(bits), Zero(d));
}

// Widens the range to the exponents of `count` values, a multiple of the lanes, less the two special ones.
template <class D>
HWY_INLINE void include_exponents(D d, const float* values, size_t count, int32_t& lowest, int32_t& highest) {
  Vec<D> low = Set(d, lowest), high = Set(d, highest);
  for (size_t i = 0; i < count; i += Lanes(d)) {
    const Vec<D> bits = load_bits(d, values + i), exponent = exponent_of(d, bits);
    const Mask<D> special = Or(is_zero(d, bits), Eq(bits, Set(d, minus_infinity)));
    low = Min(low, IfThenElse(special, Set(d, 0xff), exponent));
    high = Max(high, IfThenZeroElse(special, exponent));
  }
  lowest = GetLane(MinOfLanes(d, low));
  highest = GetLane(MaxOfLanes(d, high));
}

}  // namespace

std::optional<uint8_t> top_exponent(std::span<const float> values) {
  const ScalableTag<int32_t> whole;
  const size_t rest = values.size() % Lanes(whole);
  int32_t lowest = 255, highest = 1;
  include_exponents(whole, values.data(), values.size() - rest, lowest, highest);
  include_exponents(CappedTag<int32_t, 1>(), values.last(rest).data(), rest, lowest, highest);
  if (lowest == 0 || highest >= 254 || highest - lowest >= top_octave) return std::nullopt;
  return static_cast<uint8_t>(highest);
}

void encode(std::span<const float> values, uint8_t top_exponent, uint16_t* codes) {
  const int32_t* step_of = tables().step_of_mantissa.data();
  in_vectors(values.size(), [=](auto d, size_t i) HWY_ATTR {
    const auto bits = load_bits(d, &values[i]);
    const auto octave = Add(exponent_of(d, bits), Set(d, top_octave - top_exponent));
    const auto leading = ShiftRight<mantissa_bits - lookup_bits>(And(bits, Set(d, mantissa_mask)));
    const auto size = Add(ShiftLeft<step_bits>(octave), GatherIndex(d, step_of, leading));
    const auto sign = And(ShiftRight<16>(bits), Set(d, code_sign));
    const auto code = Or(sign, IfThenZeroElse(Eq(bits, Set(d, minus_infinity)), size));
    const Rebind<uint16_t, decltype(d)> narrow;
    StoreU(DemoteTo(narrow, IfThenZeroElse(is_zero(d, bits), code)), narrow, codes + i);
  });
}

void decode(std::span<const uint16_t> codes, uint8_t top_exponent, float* values) {
  const int32_t* mantissa_of = tables().mantissa_of_step.data();
  in_vectors(codes.size(), [=](auto d, size_t i) HWY_ATTR {
    const auto code = PromoteTo(d, LoadU(Rebind<uint16_t, decltype(d)>(), &codes[i]));
    const auto size = And(code, Set(d, code_sign - 1)), sign = ShiftLeft<16>(And(code, Set(d, code_sign)));
    const auto exponent = Add(ShiftRight<step_bits>(size), Set(d, top_exponent - top_octave));
    const auto mantissa = GatherIndex(d, mantissa_of, And(code, Set(d, steps - 1)));
    const auto special = IfThenZeroElse(Eq(sign, Zero(d)), Set(d, minus_infinity));
    const auto bits =
        IfThenElse(Eq(size, Zero(d)), special, Or(Or(sign, ShiftLeft<mantissa_bits>(exponent)), mantissa));
    const RebindToFloat<decltype(d)> floats;
    StoreU(BitCast(floats, bits), floats, values + i);
  });
}

}  // namespace hubble::log_code::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::log_code {

HWY_EXPORT(top_exponent);
HWY_EXPORT(encode);
HWY_EXPORT(decode);

std::optional<uint8_t> top_exponent(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(top_exponent)(values);
}

void encode(std::span<const float> values, uint8_t top_exponent, uint16_t* codes) {
  HWY_DYNAMIC_DISPATCH(encode)(values, top_exponent, codes);
}

void decode(std::span<const uint16_t> codes, uint8_t top_exponent, float* values) {
  HWY_DYNAMIC_DISPATCH(decode)(codes, top_exponent, values);
}

}  // namespace hubble::log_code
#endif
