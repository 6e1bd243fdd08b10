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

// A magnifying glass, which no single conformal map can be: each particle is dilated about the line of sight through
// the focus, by a factor 1 / w of its own. At u radii from that line, w^2 = least + (1 - least) u^2 (2 - u^2), which is
// flat at the middle and at the rim and never folds the picture.
struct Glass {
  float focus[3] = {};
  float axes[2][3] = {};  // The screen's x and y, of length 1.
  float per_radius = 1;
  float least = 1;  // 1 / zoom^2.
};

// One pass over the particles: the cuts, then the spin, then the warp or the glass.
struct Stages {
  static constexpr int most_cuts = 2;

  int cut_count = 0;
  bool has_spin = false;
  bool has_warp = false;
  bool has_glass = false;
  Cut cuts[most_cuts];
  Spin spin;
  Warp warp;
  Glass glass;
};
static_assert(std::is_trivially_copyable_v<Stages>);

// A particle fades as its support, of radius r, nears a warp's pole: from r / distance = fade_start to fade_end.
inline constexpr float fade_start = 0.1F;
inline constexpr float fade_end = 0.25F;

}  // namespace hubble::plugin
