#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "image/scale.hpp"
#include "io/units.hpp"

namespace hubble {

enum class Background { automatic, black, white };

// How maps become a picture.
struct Style {
  std::string colormap;  // Empty to suit the quantity.
  std::optional<Scale> scale;
  std::optional<Range> range;  // In the units shown.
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
  std::string spheres_file;
  std::shared_ptr<const std::vector<Sphere>> spheres;

  bool operator==(const Style&) const = default;
};

}  // namespace hubble
