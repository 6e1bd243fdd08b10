#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "image/scale.hpp"
#include "io/units.hpp"

namespace hubble {

enum class Background { automatic, black, white };

// How contours and arrows are drawn. Values are in the units shown.
struct OverlayStyle {
  std::vector<double> levels;  // Empty to suit the map.
  std::optional<double> blur;  // In pixels.
  int arrows_across = 24;
  std::optional<double> arrow_scale;  // What an arrow as long as their spacing stands for.

  bool operator==(const OverlayStyle&) const = default;
};

// How maps become a picture.
struct Style {
  std::string colormap;  // Empty to suit the quantity.
  std::optional<Scale> scale;
  std::optional<Range> range;  // In the units shown, or in mag/arcsec² for three bands of starlight.
  bool shade = false;
  std::optional<Range> shade_range;  // The columns at which a shaded mean is black, and at its brightest.
  UnitSystem units = UnitSystem::file;
  std::string map_unit;  // As it was typed. It is empty where the values follow `units`.
  Background background = Background::automatic;
  bool sobel = false;
  bool colorbar = true;
  bool scalebar = true;
  bool caption = true;
  bool triad = true;
  bool outline = false;
  bool bare = false;
  OverlayStyle overlays;
  std::string spheres_file;
  std::shared_ptr<const std::vector<Sphere>> spheres;
  bool outlines_spheres = false;  // Spheres are drawn as circles are, and not as balls of glass.
  uint64_t circles = 0;           // How many of the largest haloes in view are outlined.

  bool operator==(const Style&) const = default;
};

}  // namespace hubble
