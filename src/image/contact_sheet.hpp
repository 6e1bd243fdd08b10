// A page of small maps, each of its own object and width, that share their colour bars.
#pragma once

#include <string>
#include <vector>

#include "image/decorations.hpp"

namespace hubble {

struct ContactSheet {
  struct Tile {
    Picture picture;          // Undecorated. All are of one size, which they keep on the page.
    Decorations decorations;  // Its name, its scale bar and its overlays.
  };

  std::vector<Tile> tiles;     // At least one. They are set row by row.
  std::vector<ColorBar> bars;  // Below the tiles, at the right.
  std::string caption;         // Below them, at the left.
  Color background = white;
};

// The columns and rows that so many tiles of this size are set in.
Size grid_of_sheet(size_t tiles, Size tile);

Drawing lay_out(ContactSheet sheet);

}  // namespace hubble
