#include "viewer/scene.hpp"

#include <algorithm>
#include <cctype>

#include "core/log.hpp"
#include "plugin/pipeline.hpp"
#include "viewer/arguments.hpp"
#include "viewer/finding.hpp"
#include "viewer/quantities.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr const char* highlight_colormap = "lime";

Legend legend_of(Viewer& viewer, const Layer& layer, const plugin::Pipeline& plugins) {
  const std::string families = arguments::families_text(layer.selection, " + ");
  Legend legend{.particles = families == "all" ? "" : families};
  if (plugins.sets_value()) {
    legend.name = plugins.value_name();
  } else if (!layer.quantity.empty()) {
    legend.name = spoken_name(layer.quantity);
    legend.unit = viewer.shown(viewer.dimension_of(layer.quantity));
    legend.is_signed = is_signed(layer.quantity);
  } else {
    const bool column = layer.mode == Mode::los || layer.mode == Mode::project;
    Dimension dimension = column ? dimensions::surface_density : dimensions::density;
    legend.name = column ? "surface density" : "density";
    if (is_sum(layer.mode) && !layer.weight.empty()) {
      legend.name += " × " + layer.weight;
      dimension = dimension * viewer.dimension_of(layer.weight);
    }
    legend.unit = viewer.shown(dimension);
  }
  return legend;
}

std::string own_colormap(const FamilyLayer& layer) {
  if (!layer.colormap.empty()) return layer.colormap;
  const auto family =
      std::ranges::find_if(all_families, [&](Family f) { return layer.selection.families.contains(f); });
  return std::string(family_colormap(family == all_families.end() ? Family::dark : *family));
}

void add_layers(Viewer& viewer, Scene& scene) {
  const Settings& settings = viewer.settings();
  const plugin::Pipeline plugins = pipeline_of(scene.interaction);
  const auto add = [&](const Layer& layer) -> Legend& {
    scene.interaction.layers.push_back(layer);
    return scene.legends.emplace_back(legend_of(viewer, layer, plugins));
  };
  const Layer shown{viewer.selection(), viewer.mode(), settings.quantity, settings.weight};
  if (settings.layers.empty()) add(shown);
  for (const FamilyLayer& family : settings.layers) {
    Layer layer = shown;
    layer.selection = family.selection;
    layer.selection.cuts = shown.selection.cuts;
    add(layer).colormap = own_colormap(family);
  }
  if (settings.marks && settings.mark_style == MarkStyle::highlight) {
    Legend& legend = add({only_marked(shown.selection), shown.mode});
    legend.particles = "marked";
    legend.colormap = highlight_colormap;
    legend.is_highlight = true;
  }
}

// A scale bar of "0.2" in a unit of "5×10⁴ ckpc" would be hard to read, so such a unit is multiplied out.
Conversion length_unit(Viewer& viewer) {
  Conversion length = viewer.shown(dimensions::length);
  if (length.label.empty() || std::isdigit(static_cast<unsigned char>(length.label[0])) == 0) return length;
  const Conversion in_kpc = conversion(viewer.units(), dimensions::length, UnitSystem::comoving);
  return viewer.view().width * in_kpc.factor > 1e-7 ? in_kpc : Conversion{};  // Test problems are in centimetres.
}

// The periodic box's copy that holds the centre, or else the particles' bounds.
Box box_of(Viewer& viewer, const View& view) {
  const bool claimed = view.period == viewer.info().period;
  const bool closed = view.period.x > 0 && view.period.y > 0 && view.period.z > 0;
  Box box = claimed && closed ? Box{} : viewer.bounds();
  const Vec3 middle =
      view.center + wrap((claimed ? viewer.info().box_center : box.middle()) - view.center, view.period);
  for (int axis = 0; axis < 3; ++axis) {
    if (view.period[axis] <= 0) continue;
    box.low[axis] = middle[axis] - view.period[axis] / 2;
    box.high[axis] = middle[axis] + view.period[axis] / 2;
  }
  return box;
}

}  // namespace

plugin::Pipeline pipeline_of(const Interaction& interaction) {
  const View& view = interaction.view;
  return {interaction.plugins, {view.center, view.period, view.rotation, view.width, interaction.rest_velocity}};
}

void check_drawable(Viewer& viewer) {
  const Settings& settings = viewer.settings();
  const Selection selection = viewer.selection();
  std::vector<Selection> drawn{selection};
  for (const FamilyLayer& layer : settings.layers) drawn.push_back(layer.selection);
  for (const Selection& families : drawn) {
    for (const std::string& name : {settings.quantity, settings.weight}) {
      if (!name.empty()) require_quantity(viewer.info(), families, name);
    }
    for (const Cut& cut : selection.cuts) require_quantity(viewer.info(), families, cut.quantity);
  }
  if (settings.style.scale && settings.style.range) check_range(*settings.style.scale, *settings.style.range);
  viewer.shown(settings.quantity.empty() ? dimensions::density : viewer.dimension_of(settings.quantity));
}

Scene compose(Viewer& viewer) {
  check_drawable(viewer);
  const Settings& settings = viewer.settings();
  Scene scene{.interaction = {.view = viewer.view(),
                              .rest_velocity = settings.camera.rest_velocity,
                              .plugins = settings.plugins,
                              .tree = settings.tree},
              .style = settings.style,
              .length = length_unit(viewer)};
  add_layers(viewer, scene);
  const View& view = scene.interaction.view;
  if (settings.follow && !settings.marks) warn("follow has no effect until particles are marked");
  if (view.tile && !view.tiled()) warn("tile has no effect without a period; give --period L");
  if (settings.quick > 0) {
    const auto count = static_cast<double>(count_in(viewer.info(), viewer.selection()));
    scene.interaction.portion.to = std::min(1.0, static_cast<double>(settings.quick) / count);
  }
  const double time = viewer.time();
  if (time != 0 || viewer.timeline().size() > 1) scene.caption = time_label(viewer.units(), time, settings.style.units);
  if (settings.style.outline && !settings.style.bare) {
    if (const Box box = box_of(viewer, view); !box.empty()) scene.box = box;
  }
  return scene;
}

Scene compose_loaded(Viewer& viewer) {
  keep_following(viewer);
  viewer.load(compose(viewer).interaction.layers);
  return compose(viewer);
}

}  // namespace hubble
