// What is drawn on a single picture. Text is plain UTF-8; superscripts and the Sun, as in "M☉/kpc²", are typeset.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "image/color_bar.hpp"
#include "image/colorize.hpp"
#include "image/overlays.hpp"
#include "image/raster.hpp"

namespace hubble {

// A line through the picture, such as an edge of the box. In pixels from the top left corner.
struct Outline {
  std::vector<Point> path;
  Color color = white;

  bool operator==(const Outline&) const = default;
};

// Each is left out while it has its default, and where the picture is too small to hold it.
struct Decorations {
  std::vector<ColorBar> bars;  // Bottom right, one a layer.
  double width = 0;            // The length across the picture, for a scale bar at the bottom left.
  std::string length_unit;     // Of `width`. It may be empty.
  std::string caption;         // Top left: the time or the redshift.
  std::optional<Quat> triad;   // Top right: the view's rotation, from the file's axes to the screen's.
  std::string remark;          // Top right, in the triad's place.
  std::vector<Outline> outlines;
  Overlays overlays;
  bool on_light = false;  // Dark ink, for a picture that is mostly light: see is_light().
  double type_size = 0;   // 0 to suit the picture.

  bool operator==(const Decorations&) const = default;
};

Ink ink_over(bool light);  // For marks on a light or a dark map.

// Whether a picture with this colouring is light where the decorations stand.
bool is_light(const Coloring& coloring, const Map& map, Color background = black);

void draw_decorations(Painter& painter, Size size, const Decorations& decorations);
void decorate(Picture& picture, const Decorations& decorations);
// The same on a transparent picture, to blend over the map with (ONE, ONE_MINUS_SRC_ALPHA).
Picture overlay(Size size, const Decorations& decorations);
// The same as a page, for a PDF file.
Drawing decorated(Picture picture, Decorations decorations);

}  // namespace hubble
