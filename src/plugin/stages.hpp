// The built-in stages as plain numbers, which a kernel takes by value. plugin/stages-inl.hpp applies them.
#pragma once

#include <type_traits>

namespace hubble::plugin {

// Coordinates y = scale * d + shift, about a point where a stage must be exact. Squaring offsets from a distant centre
// would lose the digits, and lengths in centimetres would overflow. The scale is a power of two.
struct Chart {
  float scale = 1;
  float shift[3] = {};
};

// Keeps the particles for which dot(side, (y, 1, y^2 / 2)) is positive: a conformal point times a sphere or a plane.
struct Cut {
  Chart chart;
  float side[5] = {};
};

// Shows the component of (d - center) x v along a unit axis, or the cosine of its angle to that axis.
struct Spin {
  float center[3] = {};
  float axis[3] = {};
  bool cosine = false;
};

// A conformal map. Its rows take the sphere (y, 1, (y^2 - r^2) / 2) to w times the new offset, and to w. Lengths shrink
// by w, which is positive outside the pole.
struct Warp {
  Chart chart;
  float rows[4][5] = {};
};

// One pass over the particles: the cuts, then the spin, then the warp.
struct Stages {
  static constexpr int most_cuts = 2;

  int cut_count = 0;
  bool has_spin = false;
  bool has_warp = false;
  Cut cuts[most_cuts];
  Spin spin;
  Warp warp;
};
static_assert(std::is_trivially_copyable_v<Stages>);

// A particle fades as its support, of radius r, nears a warp's pole: from r / distance = fade_start to fade_end.
inline constexpr float fade_start = 0.1F;
inline constexpr float fade_end = 0.25F;

}  // namespace hubble::plugin
