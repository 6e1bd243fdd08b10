#pragma once

#include <memory>
#include <span>
#include <string>

#include "render/plan.hpp"
#include "render/value_map.hpp"

namespace hubble {

// A back end: draws this rank's share of a layer.
class Projector {
 public:
  virtual ~Projector() = default;

  // Takes the batches' columns where it needs them. Returns why it cannot draw them, or nothing if it can.
  virtual std::string prepare(const Plan& plan, std::span<const Batch> batches) = 0;
  // The map already has the layer's shape.
  virtual void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) = 0;
};

}  // namespace hubble
