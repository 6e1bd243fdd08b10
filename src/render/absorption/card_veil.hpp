// A Veil that lies on a GPU. Where one rank has all the particles, the planes then never leave the card: it draws each
// stack, goes through it there, and gives the host only a flat map.
#pragma once

#include <span>

#include "render/plan.hpp"
#include "render/value_map.hpp"

namespace hubble {

// Its projector must be prepared for the batches. The maps already have the shape of one sheet, and are overwritten.
// That happens only during the next meet(), show() or finish(), so the host can plan a layer while the card draws the
// one before.
class CardVeil {
 public:
  virtual ~CardVeil() = default;

  // Begins a frame of so many planes. It returns how many of them a round may have, which is 0 if the card has no room.
  virtual int clear(size_t pixels, int planes) = 0;
  // Adds dust to the round's planes, and gives its sum over them. Its true depths are 2 to the `exponent` times those.
  virtual void meet(const Plan& plan, std::span<const Batch> batches, int exponent, ValueMap& map) = 0;
  // Gives what gets out of the light in the round's planes.
  virtual void show(const Plan& plan, std::span<const Batch> batches, double opacity, ValueMap& map) = 0;
  virtual void finish() = 0;
  // Goes behind the round's planes.
  virtual void pass() = 0;
};

}  // namespace hubble
