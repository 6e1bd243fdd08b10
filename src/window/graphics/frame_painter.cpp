#include "window/graphics/frame_painter.hpp"

namespace hubble::gl {

ColoredTexture FramePainter::prepare(const FrameLayer& layer, Layer& kept) {
  const std::shared_ptr<const Map>& map = layer.colored();
  if (map->is_wide()) {
    if (kept.map != map || kept.asked != layer.coloring) {
      const auto [levels, linear] = as_levels(*map, layer.coloring);
      kept.texture.upload(levels.size, levels.values.data());
      kept.map = map;
      kept.asked = layer.coloring;
      kept.levels = {&kept.texture, levels.empty_is_nan, linear};
    }
    return kept.levels;
  }
  if (kept.map != map) kept.texture.upload(map->size, map->values.data());
  kept.map = map;
  ColoredTexture colored{&kept.texture, map->empty_is_nan, layer.coloring};
  if (!layer.automatic_range || layer.magnitudes) return colored;
  if (auto sample = sampler_.sample(kept.texture, colored.empty_is_nan)) {
    sample->of_temperature = layer.sample.of_temperature;
    colored.coloring.stretch = make_stretch(*sample, layer.coloring.stretch.scale, {}, layer.symmetric);
  }
  return colored;
}

const Texture& FramePainter::draw_decorations(const Frame& frame) {
  if (decorations_.size() != frame.view.size || uploaded_decorations_ != frame.decorations) {
    decorations_.upload(overlay(frame.view.size, frame.decorations));
    uploaded_decorations_ = frame.decorations;
  }
  return decorations_;
}

void FramePainter::color_on_card(const Frame& frame) {
  layers_.resize(frame.layers.size());
  std::vector<ColoredTexture> colored;
  colored.reserve(layers_.size());
  for (size_t i = 0; i < layers_.size(); ++i) colored.push_back(prepare(frame.layers[i], layers_[i]));
  colorizer_.colorize(colored, frame.canvas.background, picture_);
}

// The colours are fewer bytes to send than the maps that they are mixed from.
void FramePainter::color_on_host(const Frame& frame) {
  color_maps(frame, mixed_);
  mixed_texture_.upload(mixed_);
  picture_.select(mixed_.size);
  copier_.copy(mixed_texture_, true);
}

const Target& FramePainter::paint(const Frame& frame) {
  const Texture* spheres = frame.spheres ? &spheres_.draw(frame.view, *frame.spheres) : nullptr;
  is_mixed(frame) ? color_on_host(frame) : color_on_card(frame);
  if (spheres) copier_.blend(*spheres);
  copier_.blend(draw_decorations(frame), true);
  return picture_;
}

}  // namespace hubble::gl
