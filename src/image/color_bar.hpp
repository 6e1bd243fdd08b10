// What the colour bars of single pictures and of figures have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/colorize.hpp"
#include "image/painter.hpp"
#include "image/ticks.hpp"

namespace hubble {

// The second axis of a colour key, across which its colours pass into the background.
struct ShadeAxis {
  Stretch stretch;
  std::string name;
  std::string unit;
  double factor = 1;  // From the stretch's values to that unit.
  Color background = black;

  bool operator==(const ShadeAxis&) const = default;
};

struct ColorBar {
  Coloring coloring;
  std::string label;                         // Such as "gas surface density [M☉/kpc²]".
  double factor = 1;                         // From the map's values to the label's unit.
  std::optional<MagnitudeScale> magnitudes;  // It takes the place of the factor, in a bar of starlight.
  std::optional<ShadeAxis> shade;

  bool operator==(const ColorBar&) const = default;
};

inline constexpr double key_ems = 4;  // The thickness of a shaded bar.

// Under the Sobel filter a colour stands for the strength of an edge, no longer for a value, and the bar says so.
ColorBar as_shown(ColorBar bar);

std::vector<Tick> ticks_of(const ColorBar& bar, double ems, Direction direction);

// The direction is that of the colormap. Levels rise to the right and upward, on both axes of a shaded bar.
void draw_gradient(Painter& painter, Rect area, const ColorBar& bar, Direction direction);
// The ticks and numbers of the shade: to the left of a horizontal bar, or below a vertical one.
void draw_shade_ticks(Painter& painter, Rect area, const ShadeAxis& shade, Direction direction, const Type& type,
                      double hair);
// A rim just outside the area.
void draw_frame(Painter& painter, Rect area, double thickness, Color color);

std::string with_unit(const std::string& name, const std::string& unit);  // "x [kpc]".

}  // namespace hubble
