#include "scene/frame.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "scene/spheres.hpp"

namespace hubble {
namespace {

std::string title_of(const FrameLayer& layer) {
  return layer.particles.empty() ? layer.name : layer.particles + " " + layer.name;
}

}  // namespace

std::string FrameLayer::label() const { return with_unit(title_of(*this), unit); }

ColorBar FrameLayer::bar() const {
  const Stretch& stretch = coloring.stretch;
  const Conversion readable = wording.unit_for(std::max(std::abs(stretch.value(0)), std::abs(stretch.value(1))));
  if (!std::isnormal(readable.factor)) return {coloring, label()};
  return {coloring, with_unit(title_of(*this), readable.label), readable.factor};
}

void paint_maps(const Frame& frame, Picture& picture) {
  std::vector<ColoredMap> layers;
  layers.reserve(frame.layers.size());
  for (const FrameLayer& layer : frame.layers) layers.push_back({layer.map.get(), layer.coloring});
  colorize(layers, picture, frame.canvas);
  if (frame.spheres) paint_spheres(picture, frame.view, *frame.spheres);
}

Picture paint(const Frame& frame) {
  Picture picture;
  paint_maps(frame, picture);
  decorate(picture, frame.decorations);
  return picture;
}

std::string reading_at(const Frame& frame, Cursor cursor) {
  if (!(cursor.x >= 0 && cursor.x < 1 && cursor.y >= 0 && cursor.y < 1)) return {};
  const View& view = frame.view;
  std::vector<std::string> values;
  for (const FrameLayer& layer : frame.layers) {
    const double value =
        layer.map->value(static_cast<int>(cursor.x * view.size.width), static_cast<int>(cursor.y * view.size.height));
    const std::string name = frame.layers.size() > 1 && !layer.particles.empty() ? layer.particles : layer.name;
    values.push_back(fmt::format("{} {}", name, std::isnan(value) ? "none" : layer.wording.text_of(value)));
  }
  // Enough digits to tell neighbouring pixels apart, however deep the zoom.
  const Vec3 point = view.to_file(offset_of(cursor, view));
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(view.pixel()))), 0, 30);
  return fmt::format("{0} at {1:.{4}f}, {2:.{4}f}, {3:.{4}f}", join(values), point.x, point.y, point.z, decimals);
}

}  // namespace hubble
