// From maps to a picture.
#pragma once

#include <span>

#include <utility>
#include "hubble/map.hpp"
#include "image/colormap.hpp"
#include "image/picture.hpp"
#include "image/scale.hpp"

namespace hubble {

// A pixel that is not lit (see MapSample) has level 0.
//
// With `sobel`, a pixel's level becomes min(1, sqrt(gx^2 + gy^2)), where gx and gy are the 3x3 Sobel sums (weights 1,
// 2, 1) of the clamped levels, and the map's edge pixels repeat outward.
struct Coloring {
  Stretch stretch;
  Colormap colormap = find_colormap(default_colormap);
  bool sobel = false;
  bool covers = false;  // It hides the layers below, as much as its colour's brightest channel is bright.
  // It has no colours. Those of the layer before it pass into the background as its level falls to 0.
  bool shades = false;
  // Where this is above 0, it is one of three first layers that are the picture's red, green and blue, after Lupton et
  // al. (2004). Each map times its gain is a channel's light, and the first one's stretch gives their mean a level.
  // The hue and the saturation depend on the channels' ratios alone:
  //   - If the brightest is 1 + e times the mean, all move toward the mean until e is e / sqrt(1 + 4 e²).
  //   - They are then multiplied by level / (mean (1 + e level²)), so the brightest reaches 1 just as the level does.
  double band_gain = 0;
  double band_share = 1;  // Of its channel's light. The rest is the green band's.

  bool is_band() const { return band_gain > 0; }
  bool is_mixed() const { return shades || is_band(); }  // A pixel's colour then comes from several maps.
  bool operator==(const Coloring&) const = default;
};

// Whether empty pixels take the background in place of the colormap's first colour: they do if the map marks them with
// NaN or the range reaches below 0, unless `sobel` is set. Among several layers they add nothing.
bool shows_background(const Coloring& coloring, const Map& map);

struct ColoredMap {
  const Map* map = nullptr;
  Coloring coloring;
};

// Colours are worked out in floats. So a wide map is shown by way of a map of its levels, which with this colouring
// gives the same picture.
std::pair<Map, Coloring> as_levels(const Map& map, const Coloring& coloring);

struct Canvas {
  Color background = black;
  bool dither = false;  // A fixed pattern of under one step, against bands in smooth gradients.
};

// Layers are of one size. Each channel of theirs blends as light does, a + b - a b; or as ink does, a b, if the first
// layer's colormap starts light. `picture` keeps its memory from frame to frame.
void colorize(std::span<const ColoredMap> layers, Picture& picture, Canvas canvas = {});
Picture colorize(const Map& map, const Coloring& coloring, Canvas canvas = {});

}  // namespace hubble
