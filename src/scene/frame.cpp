#include "scene/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/local_context.hpp"
#include "core/text.hpp"
#include "io/readable_units.hpp"
#include "io/unit_spelling.hpp"
#include "scene/spheres.hpp"
#include "scene/starlight.hpp"

namespace hubble {
namespace {

// In a unit that suits the view, with enough digits to tell neighbouring pixels apart, however deep the zoom.
std::string place_of(Vec3 point, const Frame& frame) {
  const View& view = frame.view;
  const Wording& wording = frame.layers.front().wording;
  const double reach = std::max(largest(glm::abs(view.center)), view.width / 4);
  const Hush hush;  // A front end's thread asks for this, and any guess was warned of when the map was drawn.
  const bool is_known = can_convert(wording.units, dimensions::length, UnitSystem::physical);
  Conversion unit = is_known ? readable_unit(wording.units, dimensions::length, wording.system, reach) : Conversion{};
  if (const double power = std::pow(10, std::floor(std::log10(reach * unit.factor))); power > 1e6 || power < 1e-6) {
    unit.factor /= power;
    unit.label = fmt::format("× {}{}{}", io::spell_number(power), is_known ? " " : "", unit.label);
  }
  point *= unit.factor;
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(view.pixel() * unit.factor))), 0, 30);
  return fmt::format("{0:.{3}f}, {1:.{3}f}, {2:.{3}f}{4}{5}", point.x, point.y, point.z, decimals,
                     unit.label.empty() ? "" : " ", unit.label);
}

}  // namespace

bool is_mixed(const Frame& frame) {
  return std::ranges::any_of(frame.layers, [](const FrameLayer& layer) { return layer.coloring.is_mixed(); });
}

bool has_one_range(const Frame& frame) {
  return frame.layers.size() == 1 || frame.layers[1].coloring.covers || is_mixed(frame);
}

void hold_ranges(Style& style, const Frame& frame) {
  if (has_one_range(frame)) style.range = frame.layers[0].range();
  for (const FrameLayer& layer : frame.layers) {
    if (layer.coloring.shades) style.shade_range = layer.range();
  }
}

std::string merging_text(const Frame& frame) {
  if (!frame.likeness.is_merged) return {};
  std::string text = "merged";
  if (const std::optional<double> error = frame.likeness.error)
    text += fmt::format(", error {:.2g}%", std::clamp(100 * *error, 0.01, 99.0));
  if (frame.refined > 0) text += fmt::format(", refining {}%", static_cast<int>(100 * frame.refined));
  return text;
}

void color_maps(const Frame& frame, Picture& picture) {
  std::vector<ColoredMap> layers;
  layers.reserve(frame.layers.size());
  for (const FrameLayer& layer : frame.layers) layers.push_back({layer.colored().get(), layer.coloring});
  colorize(layers, picture, frame.canvas);
}

void paint_maps(const Frame& frame, Picture& picture) {
  color_maps(frame, picture);
  if (frame.spheres) paint_spheres(picture, frame.view, *frame.spheres);
}

Figure figure_of(const Frame& frame, Picture maps) {
  Figure figure{.caption = frame.decorations.caption, .background = frame.page, .quantities = frame.axes};
  FigureRow& row = figure.rows.emplace_back();
  row.panels.push_back({std::move(maps)});
  row.bars = frame.decorations.bars;
  return figure;
}

Drawing page_of(const Frame& frame) {
  Picture maps;
  paint_maps(frame, maps);
  return frame.axes.empty() ? decorated(std::move(maps), frame.decorations)
                            : lay_out(figure_of(frame, std::move(maps)));
}

Picture paint(const Frame& frame) {
  if (!frame.axes.empty()) return rasterize(page_of(frame));
  Picture picture;
  paint_maps(frame, picture);
  decorate(picture, frame.decorations);
  return picture;
}

std::string reading_at(const Frame& frame, Cursor cursor) {
  if (!(cursor.x >= 0 && cursor.x < 1 && cursor.y >= 0 && cursor.y < 1)) return {};
  const View& view = frame.view;
  std::vector<std::string> values;
  const auto column = static_cast<int>(cursor.x * view.size.width), row = static_cast<int>(cursor.y * view.size.height);
  const size_t bands =
      std::ranges::count_if(frame.layers, [](const FrameLayer& layer) { return layer.magnitudes.has_value(); });
  if (bands > 0) values.push_back(brightness_at(std::span(frame.layers).first(bands), column, row));
  for (const FrameLayer& layer : std::span(frame.layers).subspan(bands)) {
    const double value = layer.map->value(column, row);
    const bool is_family =
        frame.layers.size() > 1 && !layer.particles.empty() && (!is_mixed(frame) || layer.coloring.covers);
    const std::string name = is_family ? layer.particles : layer.name;
    values.push_back(fmt::format("{} {}", name, std::isnan(value) ? "none" : layer.wording.text_of(value)));
  }
  return fmt::format("{} at {}", join(values), place_of(view.to_file(offset_of(cursor, view)), frame));
}

}  // namespace hubble
