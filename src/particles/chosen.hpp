#pragma once

#include <string>
#include <vector>

#include "particles/group.hpp"

namespace hubble {

// A cut, ready to apply: low <= field <= high, or the opposite. NaN passes neither.
struct Window {
  Field field;
  float low = 0;
  float high = 0;
  bool outside = false;

  bool passes(size_t slot) const {
    const auto value = static_cast<float>(field[slot]);
    return outside ? value < low || value > high : value >= low && value <= high;
  }
};

// A group that a selection takes, with its cuts and the quantities that were asked for, in the order asked.
struct Chosen {
  const Group* group = nullptr;
  std::vector<Window> windows;
  std::vector<Field> fields;

  bool passes(size_t slot) const {
    for (const Window& window : windows) {
      if (!window.passes(slot)) return false;
    }
    return true;
  }
};

}  // namespace hubble
