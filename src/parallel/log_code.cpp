#include "parallel/log_code.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/shift_add.hpp"

namespace hubble {
namespace {

constexpr int mantissa_bits = 23, step_bits = 9, lookup_bits = 12;
constexpr int steps = 1 << step_bits;
constexpr uint32_t sign_bit = 1U << 31, mantissa_mask = (1U << mantissa_bits) - 1, minus_infinity = 0xff800000;
constexpr uint16_t zero_code = 0, minus_infinity_code = 0x8000;

// Of the 64 octaves, the lowest is left to the two special codes, and the highest to values that round up.
constexpr int top_octave = 62;

struct Tables {
  std::array<uint16_t, 1 << lookup_bits> step_of_mantissa{};  // By its leading bits; up to `steps` inclusive.
  std::array<uint32_t, steps> mantissa_of_step{};

  Tables() {
    constexpr int precision = 20;
    for (size_t i = 0; i < step_of_mantissa.size(); ++i) {
      const float middle = 1 + (static_cast<float>(i) + 0.5F) / static_cast<float>(step_of_mantissa.size());
      step_of_mantissa[i] = static_cast<uint16_t>(std::lround(shift_add_log2(middle, precision) * steps));
    }
    for (size_t i = 0; i < mantissa_of_step.size(); ++i) {
      const float power = shift_add_exp2(static_cast<double>(i) / steps, precision);
      mantissa_of_step[i] = std::bit_cast<uint32_t>(power) & mantissa_mask;
    }
  }
};

const Tables& tables() {
  static const Tables built;
  return built;
}

}  // namespace

std::optional<uint8_t> top_exponent(std::span<const float> values) {
  int16_t lowest = 255, highest = 1;
  for (const float value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const auto exponent = static_cast<int16_t>(bits >> mantissa_bits & 0xff);
    const auto special =
        static_cast<int16_t>(-static_cast<int>(bits << 1 == 0) | -static_cast<int>(bits == minus_infinity));
    lowest = std::min(lowest, static_cast<int16_t>(exponent | (special & 0xff)));
    highest = std::max(highest, static_cast<int16_t>(exponent & ~special));
  }
  if (lowest == 0 || highest >= 254 || highest - lowest >= top_octave) return std::nullopt;
  return static_cast<uint8_t>(highest);
}

void encode(std::span<const float> values, uint8_t top_exponent, uint16_t* codes) {
  const auto& step_of = tables().step_of_mantissa;
  for (const float value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t octave = (bits >> mantissa_bits & 0xff) + top_octave - top_exponent;
    const uint32_t size = (octave << step_bits) + step_of[(bits & mantissa_mask) >> (mantissa_bits - lookup_bits)];
    const uint32_t code = (bits & sign_bit) >> 16 | (bits == minus_infinity ? 0 : size);
    *codes++ = bits << 1 == 0 ? zero_code : static_cast<uint16_t>(code);
  }
}

void decode(std::span<const uint16_t> codes, uint8_t top_exponent, float* values) {
  const auto& mantissa_of = tables().mantissa_of_step;
  for (const uint32_t code : codes) {
    const uint32_t exponent = ((code & 0x7fff) >> step_bits) + top_exponent - top_octave;
    const uint32_t bits = (code << 16 & sign_bit) | exponent << mantissa_bits | mantissa_of[code % steps];
    const uint32_t special = code == minus_infinity_code ? minus_infinity : 0;
    *values++ = std::bit_cast<float>((code & 0x7fff) == 0 ? special : bits);
  }
}

}  // namespace hubble
