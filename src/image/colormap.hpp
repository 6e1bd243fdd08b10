#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/family.hpp"
#include "image/picture.hpp"

namespace hubble {

// A level in [0, 1] has the colour at position level * 255 of the table, linear between its entries.
struct Colormap {
  static constexpr int entries = 256;

  std::string name;
  std::array<Color, entries> colors;

  bool operator==(const Colormap&) const = default;
};

inline constexpr std::string_view default_colormap = "inferno";
inline constexpr std::string_view diverging_colormap = "coolwarm";
inline constexpr std::string_view shaded_colormap = "prism";

// A single hue on black, for a family that is layered over others.
std::string_view family_colormap(Family family);

// In the order of a menu, without the reversed ones.
const std::vector<std::string>& colormap_names();

// A name that ends in "_r" gives the reverse. An unknown name is a usage error.
Colormap find_colormap(std::string_view name);

// "magma" and "magma_r" are each other's.
std::string reversed_name(std::string_view colormap);

}  // namespace hubble
