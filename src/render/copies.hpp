// Plugin libraries never see the stored particles, but copies in scratch memory, which the kernels then draw.
#pragma once

#include <hubble/plugin.h>

#include <cstddef>
#include <cstdint>

#include "render/job.hpp"

namespace hubble {

class Copies {
 public:
  enum Name : uint8_t { x, y, z, h, mass, density, value, keep, vx, vy, vz, weight, along, blur, columns };

  // `memory` has room for `columns` arrays of `capacity`. `present` has the bits HUBBLE_H and so on.
  Copies(float* memory, size_t capacity, uint32_t present, const Sources& originals);

  constexpr bool has(int name) const { return (present_ >> name & 1U) != 0; }
  constexpr float* column(int name) const { return has(name) ? memory_ + name * capacity_ : nullptr; }

  hubble_batch batch(size_t count) const;
  Sources sources(const Job& job) const;
  // A piece whose particles were copied to `place`.
  static Piece piece(Piece original, uint32_t place, uint32_t count);

 private:
  float* memory_;
  size_t capacity_;
  uint32_t present_;
  float constant_weight_, constant_along_, constant_blur_;
};

}  // namespace hubble
