// The dust between the eye and the light, as the master meets it: a few planes at a time, from the front to the back.
#pragma once

#include <vector>

#include "render/value_map.hpp"

namespace hubble {

class Veil {
 public:
  void clear(size_t pixels);

  // Takes the next planes, as a stack of optical depths that must last until they are passed. It changes the stack.
  // `drawn` is the fraction of the dust's particles that are in it.
  void meet(ValueMap& dust, double drawn);
  // Adds what gets out of a stack of the same planes to a flat map.
  void show(const ValueMap& light, double opacity, ValueMap& map);
  // Goes behind those planes. It adds their optical depth to the map, if there is one.
  void pass(ValueMap* map);

 private:
  void sum_planes(size_t begin, size_t count);

  std::vector<float> in_front_;  // The optical depth of the planes that are passed.
  std::span<const float> met_;   // One plane after another.
  std::vector<float> of_met_;    // Their sum, once it is known.
  bool is_summed_ = false;
  float gain_ = 1;
};

}  // namespace hubble
