// Floats as unsigned integers in the same order, which can be sorted by radix, and whose maximum is one atomic
// operation.
#pragma once

#include <cstdint>
#include <limits>

namespace hubble {

// No number has the key 0, which marks an empty pixel.
constexpr uint32_t key_of(float value) {
  const auto bits = __builtin_bit_cast(uint32_t, value + 0.0F);  // Adding zero makes -0 tie with +0.
  return bits ^ (static_cast<uint32_t>(static_cast<int32_t>(bits) >> 31) | 0x80000000U);
}

constexpr float value_of(uint32_t key) {
  if (key == 0) return -std::numeric_limits<float>::infinity();
  return __builtin_bit_cast(float, key >= 0x80000000U ? key ^ 0x80000000U : ~key);
}

constexpr uint64_t key_of(float depth, float value) { return uint64_t{key_of(depth)} << 32 | key_of(value); }

}  // namespace hubble
