#include "scene/develop.hpp"

#include <algorithm>
#include <cmath>

#include "core/map_values.hpp"
#include "dataset/magnitudes.hpp"
#include "io/readable_units.hpp"
#include "plugin/spec.hpp"
#include "scene/box_edges.hpp"
#include "scene/overlays.hpp"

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

void choose_coloring(FrameLayer& layer, const Legend& legend, const Style& style, const MapSample& sample) {
  const Style automatic;
  const Style& asked = legend.is_highlight ? automatic : style;
  const bool is_signed = legend.is_signed || sample.is_signed();
  const bool fits_log = asked.range ? asked.range->low > 0 : sample.max > 0 || sample.sorted.empty();
  const Scale scale = asked.scale.value_or(!is_signed && fits_log ? Scale::log : Scale::linear);
  layer.symmetric = is_signed && scale != Scale::log && scale != Scale::tipsy;
  layer.automatic_range = !asked.range;

  std::string_view colormap = legend.colormap.empty() ? style.colormap : legend.colormap;
  if (colormap.empty()) colormap = layer.symmetric ? diverging_colormap : default_colormap;
  layer.coloring = {make_stretch(sample, scale, asked.range, layer.symmetric), find_colormap(colormap), style.sobel,
                    legend.is_highlight};
}

Decorations decorations_of(const Frame& frame, const Scene& scene) {
  const Style& style = scene.style;
  Decorations decorations;
  if (style.bare) return decorations;
  for (size_t i = 0; style.colorbar && i < frame.layers.size(); ++i) {
    if (!scene.legends[i].is_highlight) decorations.bars.push_back(frame.layers[i].bar());
  }
  if (style.scalebar) {
    decorations.width = frame.view.width * scene.axes_length.factor;
    decorations.length_unit = scene.axes_length.label;
  }
  if (style.caption) decorations.caption = scene.caption;
  if (style.triad) decorations.triad = frame.view.rotation;
  decorations.on_light = is_light(frame.layers[0].coloring, *frame.layers[0].map, frame.canvas.background);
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
  for (size_t i = 0; i < scene.legends.size(); ++i) {
    Map map = maps[i].finish(drawn);
    if (plugins.has_filters()) filter(map, plugins, scene.interaction.plugins);
    multiply(map, scene.legends[i].unit.factor);
    map.name = scene.legends[i].name;
    map.unit = scene.legends[i].unit.fits_label;
    MapSample sample = sample_map(map);
    frame.layers.push_back({std::make_shared<const Map>(std::move(map)), std::move(sample)});
  }
  frame.overlay_maps = finish_overlay_maps(scene, maps, drawn);
  restyle(frame, scene);
  return frame;
}

void restyle(Frame& frame, const Scene& scene, std::span<const MapSample> samples) {
  for (size_t i = 0; i < frame.layers.size(); ++i) {
    FrameLayer& layer = frame.layers[i];
    const Legend& legend = scene.legends[i];
    layer.particles = legend.particles;
    layer.name = legend.name;
    layer.unit = legend.unit.label;
    layer.wording = wording_of(legend, scene);
    choose_coloring(layer, legend, scene.style, samples.empty() ? layer.sample : samples[i]);
  }
  frame.canvas.background = scene.style.background == Background::white ? white : black;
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
