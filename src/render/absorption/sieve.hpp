// How the particles of a depth sample are chosen, on every back end. See render/absorption/sample.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "render/camera/camera.hpp"

namespace hubble {

// A particle's *chance* is a random number from 0 to 1. It comes from its Piece::copy, mixed with the bits of its
// position along one axis after another.
constexpr uint32_t mixed_with(uint32_t bits, float position) {
  const uint32_t mixed = (bits + __builtin_bit_cast(uint32_t, position)) * 0x9e3779b1U;
  return mixed ^ mixed >> 15;
}
constexpr float chance_from(uint32_t bits) {
  return (static_cast<float>(static_cast<int32_t>(bits * 0x85ebca6bU >> 1)) + 0.5F) * 0x1p-31F;
}

// A particle's *key* is its chance over the size of its own amount. The sample has those with the lowest keys.
struct Sieve {
  float highest_key = 0;
  bool keeps_negatives = false;  // Whatever their keys, so that they can be refused.
  uint32_t one_in = 1;           // Only this part of each piece is sifted.

  // How many of a piece's particles that is. Pieces round it differently by their numbers, so small ones have their
  // due.
  constexpr uint32_t part_of(uint32_t count, uint32_t number) const {
    return (count + (number * 0x9e3779b9U >> 8) % one_in) / one_in;
  }

  constexpr bool keeps(float chance, float amount) const {
    return chance <= highest_key * (amount < 0 ? -amount : amount) || (keeps_negatives && amount < 0);
  }
};

// Roughly, of a kernel. It is 0 for all that a plan may cull, or the sample would depend on the cells.
constexpr float share_in_picture(const KernelCamera& camera, float x, float y, float h) {
  const auto along = [reach = std::max(2 * h, 1e-6F)](float center, int side) {
    return std::max(std::min(reach, static_cast<float>(side) - center) + std::min(reach, center), 0.0F) / (2 * reach);
  };
  return along(x, camera.width) * along(y, camera.height);
}

// A particle that a sieve has kept, in the picture's pixels.
struct alignas(16) Sighting {
  static constexpr uint32_t most = 1 << 17;  // Sifting may stop once it has found so many.

  float x, y, z, h;
  float amount;  // That it adds to the picture.
  float chance, own_amount;

  double key() const { return double{chance} / std::abs(own_amount); }
};

}  // namespace hubble
