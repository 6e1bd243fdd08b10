// A *stack* is a map with one more axis: the channels of a cube, the layers of a grid, or planes of depth. Each of its
// *sheets* is an ordinary map, of the part of each particle that falls between two places on that axis. So every mode,
// statistic and back end draws a sheet with the loops that draw any other map. kernels/sheets-inl.hpp has the formulas.
#pragma once

#include <cstdint>

namespace hubble {

// How a particle is spread along the axis. The first three spread it over the pixels of a grid in the same way.
enum class LineShape : uint8_t {
  ngp,       // All of it is at one point.
  cic,       // A box that is one sheet wide.
  tsc,       // A triangle that is two sheets wide.
  sph,       // Its kernel.
  gaussian,  // It ends at four standard deviations, and is made heavier by the 6e-5 that this cuts off.
};

// How far a particle reaches from its centre, in units of its width: one sheet, its h or its standard deviation.
constexpr float reach_of(LineShape shape) {
  switch (shape) {
    case LineShape::ngp: return 0;
    case LineShape::cic: return 0.5F;
    case LineShape::tsc: return 1;
    case LineShape::sph: return 2;
    case LineShape::gaussian: break;
  }
  return 4;
}

// The planes of depth that absorption is worked out in, from the front to the back. They are tilted to follow a disc: a
// place in the picture has the *height* z - tilt[0] x - tilt[1] y, where x and y stop at the picture's edges. That
// falls along every ray, as z does. Lengths are in pixels.
struct DepthPlanes {
  static constexpr int usual = 0, most = 256;  // The usual number suits the picture: see Interaction::count_planes().
  static constexpr int most_stretches = 64;
  // A particle passes from one plane to the next over this part of a plane, so that no turn makes the map jump.
  static constexpr float blend = 0.0625F;

  int count = 0;
  // Each holds as many planes, which are equally thick. The first and the last plane go on for ever.
  int stretches = 0;
  float tilt[2] = {};
  float front[most_stretches] = {};  // The height at which each stretch begins.
  float per_thickness[most_stretches] = {};

  bool operator==(const DepthPlanes&) const = default;
};

// A stack as kernels see it.
struct KernelStack {
  int sheets = 0;  // A flat map has none.
  int sheet = 0;   // The one that is being drawn.
  LineShape shape = LineShape::ngp;
  bool is_grid = false;  // The axis is the depth in pixels. Otherwise it is Sources::along.
  bool wraps = false;    // The grid is a whole periodic box.
  float low = 0;         // Where the first sheet begins.
  float step = 1;
  DepthPlanes depths;  // If it has any, a place on the axis is a number of them.

  // Whether particles are points that are shared among the nearest cells of a grid.
  constexpr bool is_mesh() const { return is_grid && shape != LineShape::sph; }
  constexpr float fixed_width() const { return depths.count > 0 ? DepthPlanes::blend : 1; }  // Of a box or a triangle.
};

// So many sheets from `first` on. In a stack that wraps, the first sheet follows the last.
struct SheetSpan {
  int first = 0;
  int count = 0;

  constexpr bool holds(int sheet, int sheets) const { return sheet - first + (sheet < first ? sheets : 0) < count; }
};

}  // namespace hubble
