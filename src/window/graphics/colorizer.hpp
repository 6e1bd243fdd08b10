// Scale, Sobel filter and colormap on the graphics card: the twin of colorize().
#pragma once

#include <span>

#include "image/colorize.hpp"
#include "window/graphics/gl.hpp"

namespace hubble::gl {

struct ColoredTexture {
  const Texture* map = nullptr;
  bool empty_is_nan = false;
  Coloring coloring;
};

class Colorizer {
 public:
  // Leaves `target` selected, at the size of the maps. Row 0 is the bottom.
  void colorize(std::span<const ColoredTexture> layers, Color background, Target& target);

 private:
  void find_levels(const ColoredTexture& layer);

  Program scale_{"scale.frag"};
  Program color_{"color.frag"};
  Texture sorted_{one_float};
  Texture colormap_{color};
  Target levels_{one_float};
};

}  // namespace hubble::gl
