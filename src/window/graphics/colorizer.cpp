#include "window/graphics/colorizer.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "image/pixel_kernels.hpp"
#include "image/range.hpp"

namespace hubble::gl {
namespace {

// The uniforms of shaders/scale.frag: level = (f(value / unit) - origin) * gain.
struct Ramp {
  double unit = 1;
  double origin = 0;
  double gain = 1;
};

Ramp ramp_of(const Stretch& stretch) {
  const auto [low, high] = stretch.range;
  const auto between = [&](double unit, auto function) {
    unit = static_cast<float>(unit);
    return Ramp{unit, function(low / unit), 1 / (function(high / unit) - function(low / unit))};
  };
  switch (stretch.scale) {
    case Scale::log: return between(std::sqrt(low * high), [](double x) { return std::log2(x); });
    case Scale::asinh: return between(stretch.knee(), [](double x) { return std::asinh(x); });
    case Scale::linear: return between(std::exp2(std::ilogb(high - low)), [](double x) { return x; });
    case Scale::tipsy: return {.gain = Stretch::tipsy_gain};
    case Scale::equalize: break;
  }
  return {};
}

}  // namespace

void Colorizer::find_levels(const ColoredTexture& layer) {
  const Stretch& stretch = layer.coloring.stretch;
  const Size rows{MapSample::side, static_cast<int>(stretch.sorted.size()) / MapSample::side + 1};
  std::vector<float> padded(stretch.sorted.begin(), stretch.sorted.end());
  padded.resize(rows.area());
  sorted_.upload(rows, padded.data());

  const Ramp ramp = ramp_of(stretch);
  levels_.select(layer.map->size());
  scale_.set("map", *layer.map).set("empty_is_nan", layer.empty_is_nan).set("scale", static_cast<int>(stretch.scale));
  scale_.set("unit", ramp.unit).set("origin", ramp.origin).set("gain", ramp.gain);
  scale_.set("sorted", sorted_).set("sorted_count", static_cast<int>(stretch.sorted.size())).cover_viewport();
}

void Colorizer::colorize(std::span<const ColoredTexture> layers, Color background, Target& target) {
  const bool ink = layers.front().coloring.colormap.colors.front().is_light();
  if (layers.size() > 1) background = ink ? white : black;  // What leaves the other layers as they are.
  for (const ColoredTexture& layer : layers) {
    find_levels(layer);
    colormap_.upload({Colormap::entries, 1}, layer.coloring.colormap.colors.data());
    target.select(layer.map->size());
    std::optional<Blending> blending;
    const bool covers = layer.coloring.covers && &layer != &layers.front();
    if (covers) {
      blending.emplace(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else if (&layer != &layers.front()) {
      blending.emplace(ink ? GL_DST_COLOR : GL_ONE, ink ? GL_ZERO : GL_ONE_MINUS_SRC_COLOR);
    }
    color_.set("levels", levels_.texture()).set("colormap", colormap_).set("sobel", layer.coloring.sobel);
    color_.set("empty_takes_background", shows_background(layer.coloring, {.empty_is_nan = layer.empty_is_nan}));
    color_.set("steps", Palette::steps)
        .set("covers", covers)
        .set("background", floats_of(covers ? black : background))
        .cover_viewport();
  }
}

}  // namespace hubble::gl
