// Contours, arrows and circles over a map, with their key. Points are in pixels from the map's top left corner.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/painter.hpp"

namespace hubble {

struct Contour {
  double level = 0;  // In the units shown. The lines of a negative one are dashed.
  std::string label;
  std::vector<std::vector<Point>> lines;

  bool operator==(const Contour&) const = default;
};

struct Arrow {
  Point tail;
  Point tip;

  bool operator==(const Arrow&) const = default;
};

struct Circle {
  Point middle;
  double radius = 0;
  std::string label;  // It is left out where it would run into another.

  bool crosses(Rect area) const;  // Whether its line passes through the area.
  bool operator==(const Circle&) const = default;
};

struct Overlays {
  std::vector<Contour> contours;
  std::string contour_key;  // Such as "star surface density [M☉/kpc²]". An empty key is left out.
  std::vector<Arrow> arrows;
  double arrow_scale = 0;       // What an arrow as long as their spacing stands for, in the units shown.
  std::string arrow_key;        // Such as "200 km/s, gas velocity".
  double key_length = 0;        // Of the arrow in the key.
  std::vector<Circle> circles;  // The first have the first choice of places for their labels.
  bool on_light = false;        // Most of them lie on light colours, and so they are dark.

  bool operator==(const Overlays&) const = default;
};

// Where they are drawn on a page.
struct OverlayPlace {
  Rect map;
  Type type;              // That of the other labels. All widths follow its size.
  Point key;              // The start of the key's first baseline.
  double key_margin = 0;  // What the key leaves free at the right.
};

// They keep clear of all that `labels` paints. That is only measured here, and the caller paints it.
void draw_overlays(Painter& painter, const Overlays& overlays, const OverlayPlace& place,
                   const std::function<void(Painter&)>& labels);

}  // namespace hubble
