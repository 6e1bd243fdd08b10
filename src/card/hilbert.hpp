#pragma once

#include <cstdint>

namespace hubble::card {

// The place of a grid point along the Hilbert curve, by the method of Skilling (2004). Each coordinate has `bits` bits.
// Points whose places follow one another are neighbours.
template <int bits>
constexpr uint64_t hilbert_place(uint32_t x, uint32_t y, uint32_t z) {
  static_assert(3 * bits <= 64);
  const auto turn = [&x](uint32_t& other, uint32_t bit) {
    const uint32_t below = bit - 1, differing = (x ^ other) & below;
    const bool is_set = (other & bit) != 0;
    x ^= is_set ? below : differing;
    other ^= is_set ? 0 : differing;
  };
  for (uint32_t bit = 1U << (bits - 1); bit > 1; bit >>= 1) {
    x ^= (x & bit) != 0 ? bit - 1 : 0;
    turn(y, bit);
    turn(z, bit);
  }
  y ^= x;
  z ^= y;
  uint32_t flips = 0;
  for (uint32_t bit = 1U << (bits - 1); bit > 1; bit >>= 1) flips ^= (z & bit) != 0 ? bit - 1 : 0;
  uint64_t place = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    place = place << 3 | ((x ^ flips) >> bit & 1) << 2 | ((y ^ flips) >> bit & 1) << 1 | ((z ^ flips) >> bit & 1);
  }
  return place;
}

}  // namespace hubble::card
