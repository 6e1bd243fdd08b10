// Particles are counted in classes of their h in pixels. Class 0 is too small to be drawn round, and four more follow
// for each doubling.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace hubble {

struct SizeClasses {
  static constexpr int count = 128;
  static constexpr float smallest_round_h = 1.5F;  // Below it, samples at the pixels' centres are too coarse.
  static constexpr float largest_h = 0x1p32F;      // Where the last class begins.

  // A class is the leading bits of h as a float, less those of the largest h of class 0.
  static constexpr int dropped_bits = 21;
  static constexpr int bias = (std::bit_cast<int32_t>(smallest_round_h) >> dropped_bits) - 1;

  static constexpr int of(float h) {
    return std::clamp((std::bit_cast<int32_t>(h) >> dropped_bits) - bias, 0, count - 1);
  }
  static constexpr float least_h_of(int size) { return std::bit_cast<float>((size + bias) << dropped_bits); }
};
static_assert(SizeClasses::least_h_of(SizeClasses::count - 1) == SizeClasses::largest_h);

using SizeCounts = std::array<uint64_t, SizeClasses::count>;

}  // namespace hubble
