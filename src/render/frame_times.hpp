#pragma once

#include <cstdint>

namespace hubble {

// Where this rank's last frame went, in milliseconds.
struct FrameTimes {
  double plan = 0;
  double draw = 0;
  double kernels = 0;      // The part of `draw` that a GPU spent in kernels.
  double merge = 0;        // With the wait for slower ranks.
  uint64_t particles = 0;  // That the kernels were given.
};

}  // namespace hubble
