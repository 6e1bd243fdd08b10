// Floats as 16-bit logarithms: a sign, then 64 octaves of 512 steps that end at the values' largest exponent.
// One coding errs by at most 0.08%. A value is coded once on each level of the tree, four times at 16 ranks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace hubble::log_code {

// The exponent that encode() needs. Empty if the values span too many octaves, or hold a NaN, a subnormal or plus
// infinity. Zero and minus infinity, the values of empty pixels, have codes of their own.
std::optional<uint8_t> top_exponent(std::span<const float> values);

void encode(std::span<const float> values, uint8_t top_exponent, uint16_t* codes);
void decode(std::span<const uint16_t> codes, uint8_t top_exponent, float* values);

}  // namespace hubble::log_code
