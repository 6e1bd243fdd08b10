// A figure for a paper: a grid of maps of one width, with axes and colour bars outside them.
#pragma once

#include <string>
#include <vector>

#include "image/decorations.hpp"

namespace hubble {

struct Panel {
  Picture picture;    // Undecorated. All panels are of one size, which they keep in the figure.
  std::string title;  // Inside its top left corner, such as "gas, face-on".
  Overlays overlays;
};

// Its panels share its colour bars, which stand at the right.
struct FigureRow {
  std::vector<Panel> panels;
  std::vector<ColorBar> bars;
};

// What the axes of one column of panels are called.
struct AxisNames {
  std::string across = "x";
  std::string up = "y";
};

// An axis that shows a quantity, as those of a phase diagram do.
struct QuantityAxis {
  std::string label;  // With its unit.
  Stretch stretch;
  double factor = 1;  // From the stretch's values to the label's unit.
};

struct Figure {
  std::vector<FigureRow> rows;
  double width = 1;         // The length across each panel. The axes give offsets from its centre.
  std::string length_unit;  // As in Decorations.
  std::string caption;      // Inside the top right corner of the first row: the time or the redshift.
  Color background = white;
  std::vector<AxisNames> axes;                     // By column. Those that are left out are x and y.
  std::vector<AxisNames> row_axes;                 // If there are any, they take the place of those.
  std::vector<std::vector<ColorBar>> column_bars;  // Those that a column shares stand above it.
  std::vector<QuantityAxis> quantities;            // Across and up, in the place of the lengths; or none.
};

Drawing lay_out(Figure figure);
Rect area_of_first_panel(Figure figure);  // On that page.

}  // namespace hubble
