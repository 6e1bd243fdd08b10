// A frame's picture, made on the graphics card: the twin of paint().
#pragma once

#include "scene/frame.hpp"
#include "window/graphics/colorizer.hpp"
#include "window/graphics/sampler.hpp"
#include "window/graphics/spheres.hpp"

namespace hubble::gl {

// Stretches textures over the viewport.
class Copier {
 public:
  void copy(const Texture& texture, bool top_row_first = false) {
    program_.set("source", texture).set("top_row_first", top_row_first).cover_viewport();
  }
  void blend(const Texture& premultiplied, bool top_row_first = false) {
    const Blending blending;
    copy(premultiplied, top_row_first);
  }

 private:
  Program program_{"copy.frag"};
};

// Keeps on the card whatever the next frame shares with the last.
class FramePainter {
 public:
  // Automatic ranges come from the card's own sample of each map. Row 0 is the bottom.
  const Target& paint(const Frame& frame);

 private:
  struct Layer {
    std::shared_ptr<const Map> map;
    Texture texture{one_float};
    Coloring asked;  // These two are for a wide map, whose texture holds its levels.
    ColoredTexture levels;
  };
  ColoredTexture prepare(const FrameLayer& layer, Layer& kept);
  void color_on_card(const Frame& frame);  // Both leave the picture selected.
  void color_on_host(const Frame& frame);
  const Texture& draw_decorations(const Frame& frame);

  std::deque<Layer> layers_;
  Sampler sampler_;
  Colorizer colorizer_;
  Picture mixed_;
  Texture mixed_texture_{color};
  Copier copier_;
  Spheres spheres_;
  Decorations uploaded_decorations_;
  Texture decorations_{color};
  Target picture_{color};
};

}  // namespace hubble::gl
