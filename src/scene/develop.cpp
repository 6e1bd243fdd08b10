#include "scene/develop.hpp"

#include <algorithm>
#include <cmath>

#include "core/map_values.hpp"
#include "dataset/magnitudes.hpp"
#include "io/readable_units.hpp"
#include "plugin/spec.hpp"
#include "scene/box_edges.hpp"
#include "scene/overlays.hpp"
#include "scene/starlight.hpp"

namespace hubble {
namespace {

// The built-in filter is linear. So it takes a wide map one band of sizes at a time, each scaled to suit floats.
void filter_wide(Map& map, const plugin::Pipeline& plugins, std::span<const std::string> specs) {
  constexpr int octaves = 128;
  if (std::ranges::any_of(specs, [](const std::string& spec) { return plugin::Spec::parse(spec).names_library(); })) {
    throw usage_error("a plugin's filter works in single precision, which cannot hold this map; use no-plugin");
  }
  Magnitudes sizes;
  for (const double value : map.doubles) sizes.include(value);
  std::vector<double> filtered(map.doubles.size());
  for (int low = std::ilogb(sizes.least); low <= std::ilogb(sizes.most); low += octaves) {
    const int middle = low + octaves / 2;
    Map band{map.size, std::vector<float>(filtered.size()), map.empty_is_nan};
    for (size_t i = 0; i < filtered.size(); ++i) {
      const double value = map.doubles[i];
      const bool is_taken = std::isnan(value) || (std::ilogb(value) >= low && std::ilogb(value) < low + octaves);
      band.values[i] = is_taken ? static_cast<float>(std::ldexp(value, -middle)) : 0;
    }
    plugins.filter(band);
    for (size_t i = 0; i < filtered.size(); ++i) filtered[i] += std::ldexp(double{band.values[i]}, middle);
  }
  set_values(map, std::move(filtered));
}

// Filters know only flat maps, so they take a cube or a grid plane by plane.
void filter(Map& map, const plugin::Pipeline& plugins, std::span<const std::string> specs) {
  if (map.planes == 0) return map.is_wide() ? filter_wide(map, plugins, specs) : plugins.filter(map);
  const size_t area = map.size.area();
  std::vector<double> all =
      map.is_wide() ? std::move(map.doubles) : std::vector<double>(map.values.begin(), map.values.end());
  for (int plane = 0; plane < map.planes; ++plane) {
    const std::span own = std::span(all).subspan(plane * area, area);
    Map flat{map.size, {}, map.empty_is_nan};
    set_values(flat, {own.begin(), own.end()});
    filter(flat, plugins, specs);
    for (size_t i = 0; i < area; ++i) own[i] = flat.is_wide() ? flat.doubles[i] : flat.values[i];
  }
  set_values(map, std::move(all));
}

// The maps are in the units shown, but not yet in magnitudes.
std::vector<FrameLayer> layers_of(std::vector<Map> maps, std::span<const Legend> legends) {
  const size_t bands = bands_in_magnitudes(legends);
  std::vector<FrameLayer> layers = starlight_layers(std::span(maps).first(bands), legends);
  for (Map& map : std::span(maps).subspan(bands)) {
    MapSample sample = sample_map(map);
    layers.push_back({std::make_shared<const Map>(std::move(map)), std::move(sample)});
  }
  return layers;
}

void choose_shade(FrameLayer& layer, const Style& style, const MapSample& sample) {
  layer.automatic_range = !style.shade_range;
  layer.coloring = {.stretch = make_stretch(sample, Scale::log, style.shade_range.value_or(shading_range(sample))),
                    .shades = true};
}

void choose_coloring(FrameLayer& layer, const Legend& legend, const Style& style, const MapSample& sample,
                     bool is_shaded) {
  Style asked = legend.is_highlight ? Style{} : Style{.scale = style.scale, .range = style.range};
  if (asked.range && layer.magnitudes) asked.range = lights_of(*asked.range, *layer.magnitudes);
  const bool is_signed = legend.is_signed || sample.is_signed();
  const bool fits_log = asked.range ? asked.range->low > 0 : sample.max > 0 || sample.sorted.empty();
  const Scale scale = asked.scale.value_or(!is_signed && fits_log ? Scale::log : Scale::linear);
  layer.symmetric = is_signed && scale != Scale::log && scale != Scale::tipsy;
  layer.automatic_range = !asked.range;

  std::string_view colormap = legend.colormap.empty() ? style.colormap : legend.colormap;
  if (colormap.empty())
    colormap = layer.symmetric ? diverging_colormap : is_shaded ? shaded_colormap : default_colormap;
  layer.coloring = {make_stretch(sample, scale, asked.range, layer.symmetric), find_colormap(colormap), style.sobel,
                    legend.is_highlight};
  // The faint halo of a simulated galaxy goes on far below what a telescope sees, and would wash the rest out.
  constexpr double ten_magnitudes = 1e-4;
  Range& range = layer.coloring.stretch.range;
  if (layer.magnitudes && !asked.range && scale == Scale::log)
    range.low = std::max(range.low, ten_magnitudes * range.high);
}

std::vector<ColorBar> bars_of(const Frame& frame) {
  std::vector<ColorBar> bars;
  for (const FrameLayer& layer : frame.layers) {
    const Coloring& coloring = layer.coloring;
    if (coloring.shades) {
      const Conversion unit = layer.bar_unit();
      bars.back().shade = {coloring.stretch, layer.name, unit.label, unit.factor, frame.canvas.background};
    } else if (!coloring.covers && (bars.empty() || !coloring.is_band())) {
      bars.push_back(layer.bar());
    }
  }
  return bars;
}

Decorations decorations_of(const Frame& frame, const Scene& scene) {
  const Style& style = scene.style;
  Decorations decorations;
  if (style.bare) return decorations;
  if (style.colorbar) decorations.bars = bars_of(frame);
  if (style.scalebar) {
    decorations.width = frame.view.width * scene.axes_length.factor;
    decorations.length_unit = scene.axes_length.label;
  }
  if (style.caption) decorations.caption = scene.caption;
  if (style.triad) decorations.triad = frame.view.rotation;
  const FrameLayer& first = frame.layers[0];
  decorations.on_light = is_mixed(frame) ? frame.canvas.background.is_light()
                                         : is_light(first.coloring, *first.colored(), frame.canvas.background);
  decorations.overlays = overlays_of(frame, scene);
  if (scene.box) decorations.outlines = box_edges(*scene.box, frame.view, decorations.on_light ? black : white);
  return decorations;
}

}  // namespace

Frame develop(const Scene& scene, std::span<const ValueMap> maps, double drawn) {
  const plugin::Pipeline plugins = plugins_of(scene.interaction);
  Likeness likeness;
  for (const ValueMap& map : maps) likeness.include(map.likeness());
  Frame frame{.view = scene.interaction.view,
              .exact = drawn >= 1 && likeness.is_exact(),
              .drawn = drawn * likeness.share,
              .likeness = likeness};
  std::vector<Map> finished;
  for (size_t i = 0; i < scene.legends.size(); ++i) {
    Map& map = finished.emplace_back(maps[i].finish(drawn));
    if (plugins.has_filters()) filter(map, plugins, scene.interaction.plugins);
    multiply(map, scene.legends[i].unit.factor);
    map.name = scene.legends[i].name;
    map.unit = scene.legends[i].unit.fits_label;
  }
  frame.layers = layers_of(std::move(finished), scene.legends);
  frame.overlay_maps = finish_overlay_maps(scene, maps, drawn);
  restyle(frame, scene);
  return frame;
}

Frame frame_of_maps(const Scene& scene, const View& view, std::vector<Map> maps) {
  for (size_t i = 0; i < maps.size(); ++i) {
    if (scene.legends.at(i).in_magnitudes) undo_magnitudes(maps[i], scene.legends[i]);
  }
  Frame frame{.view = view, .layers = layers_of(std::move(maps), scene.legends)};
  restyle(frame, scene);
  return frame;
}

void restyle(Frame& frame, const Scene& scene, std::span<const MapSample> samples) {
  const bool is_in_color = bands_in_magnitudes(scene.legends) == 3;
  const bool is_shaded = std::ranges::any_of(scene.legends, &Legend::shades);
  for (size_t i = 0; i < frame.layers.size(); ++i) {
    FrameLayer& layer = frame.layers[i];
    const Legend& legend = scene.legends[i];
    layer.particles = legend.particles;
    layer.name = legend.name;
    layer.unit = legend.unit.label;
    layer.wording = wording_of(legend, scene);
    const MapSample& sample = samples.empty() ? layer.sample : samples[i];
    if (is_in_color && legend.band) {
      color_as_band(layer, scene, sample);
    } else if (legend.shades) {
      choose_shade(layer, scene.style, sample);
    } else {
      choose_coloring(layer, legend, scene.style, sample, is_shaded);
    }
  }
  frame.canvas.background = scene.style.background == Background::white && !is_in_color ? white : black;
  frame.box = scene.box;
  const bool has_balls = !scene.style.bare && !scene.style.outlines_spheres && scene.axes.empty();
  frame.spheres = has_balls ? scene.style.spheres : nullptr;
  frame.decorations = decorations_of(frame, scene);
  frame.page = scene.style.background == Background::black ? black : white;
  frame.axes.clear();
  for (const DiagramAxis& axis : scene.axes) {
    if (!scene.style.bare) frame.axes.push_back(axis.drawn);
  }
}

void warn_of_guessed_labels(const Scene& scene) {
  if (scene.axes.empty()) warn_of_guessed_unit(scene.units, dimensions::length);
  for (const DiagramAxis& axis : scene.axes) warn_of_guessed_unit(scene.units, axis.dimension);
  if (!scene.caption.empty()) warn_of_guessed_unit(scene.units, dimensions::time);
  if (scene.cube) warn_of_guessed_unit(scene.units, scene.cube->dimension);
  for (const Legend& legend : scene.legends) warn_of_guessed_unit(scene.units, legend.dimension);
  for (const std::optional<OverlayLayers>& overlay : {scene.contours, scene.arrows}) {
    if (overlay) warn_of_guessed_unit(scene.units, overlay->legend.dimension);
  }
}

}  // namespace hubble
