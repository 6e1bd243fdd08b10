// The grids that particles are drawn on. A pixel of level n is 2^n of the picture's wide, and holds mass. A particle
// goes to the level where it is a few pixels wide, so its cost does not grow with its size. Once a frame each level is
// spread over the next finer one, with weights that are positive and keep the mass.
#pragma once

#include <cstddef>

namespace hubble {

// Cells for the particles outside the picture in point modes: several, so that their additions do not queue.
inline constexpr int spare_cells = 16;

struct Level {
  int origin = 0;  // The index of pixel (0, 0).
  int pitch = 0;
  int width = 0;
  int height = 0;

  constexpr int index(int column, int row) const { return origin + row * pitch + column; }
};

struct Pyramid {
  static constexpr int levels = 48;
  static constexpr int margin = 12;  // Footprints that reach the picture fit in it, and need no clipping.

  Level level[levels];
  int cells = 0;

  constexpr Pyramid() = default;
  constexpr Pyramid(int width, int height) {
    for (Level& next : level) {
      const int pitch = width + 2 * margin;
      next = {cells + margin * pitch + margin, pitch, width, height};
      cells += pitch * (height + 2 * margin);
      width = (width + 1) / 2;
      height = (height + 1) / 2;
    }
  }
};

// What a pixel gets from the coarser level: the subdivision rule of the quadratic B-spline. Valid from one pixel
// outside the picture on each side, where the coarser level is.
constexpr double inherited(const double* cells, const Level& coarser, int column, int row) {
  const double* parent = cells + coarser.index(column >> 1, row >> 1);
  const int across = (column & 1) * 2 - 1, along = ((row & 1) * 2 - 1) * coarser.pitch;
  return (9 * parent[0] + 3 * (parent[across] + parent[along]) + parent[across + along]) / 64;
}

}  // namespace hubble
