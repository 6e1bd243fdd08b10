#include "session/resolve.hpp"

#include <algorithm>
#include <cmath>

#include "dataset/quantities.hpp"
#include "dataset/stars.hpp"
#include "image/colormap.hpp"
#include "image/ticks.hpp"
#include "io/atlas/layout.hpp"
#include "io/named_unit.hpp"
#include "io/readable_units.hpp"
#include "session/halo_view.hpp"
#include "session/light.hpp"
#include "session/map_unit.hpp"
#include "session/overlays.hpp"
#include "session/phase.hpp"
#include "session/shade.hpp"
#include "session/shown.hpp"
#include "session/stacks.hpp"
#include "session/sums.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr const char* highlight_colormap = "lime";

void add_weight(Legend& legend, const Layer& layer, const Settings& settings, const Facts& facts) {
  if (!info_of(layer.mode).is_weighted || layer.weight.empty()) return;
  const bool is_sum = is_expression(layer.weight) && settings.weight.find_first_of("+-<>=") != std::string::npos;
  legend.name += is_sum ? " × (" + settings.weight + ")" : " × " + settings.weight;
  legend.dimension = legend.dimension * resolve_quantity(settings.weight, settings, facts).dimension;
}

// The highlight of marks is a plain density, in no unit of the user's.
Legend legend_of(const Layer& layer, const plugin::Pipeline& plugins, const Settings& settings, const Facts& facts,
                 bool is_highlight = false) {
  const std::string families = families_text(layer.selection, " + ");
  Legend legend{.particles = families == "all" ? "" : families,
                .is_highlight = is_highlight,
                .is_absent = count_in(facts.info(), layer.selection) == 0};
  const bool is_spread = info_of(layer.mode).is_weighted && layer.statistic == Statistic::std;
  const std::string statistic = is_spread ? " dispersion" : "";
  if (plugins.sets_value()) {
    legend.name = plugins.value_name() + statistic;
    if (settings.style.map_unit.empty()) return legend;
  } else if (!layer.quantity.empty()) {
    const ResolvedQuantity quantity = resolve_quantity(settings.quantity, settings, facts);
    legend.name = quantity.spoken + statistic;
    legend.dimension = quantity.dimension;
    legend.is_signed = quantity.is_signed && !is_spread;
  } else if (layer.is_diagram()) {
    const ResolvedQuantity amount = amount_of(settings, facts);
    legend.name = name_of_total(settings, facts);
    legend.dimension = layer.amount.empty() ? dimensions::mass : amount.dimension;
    legend.is_signed = amount.is_signed;
    add_weight(legend, layer, settings, facts);
  } else {
    const bool column = layer.dimensions() == 2;
    legend.dimension = column ? dimensions::surface_density : dimensions::density;
    legend.name = column ? "surface density" : "density";
    if (info_of(layer.mode).is_weighted && !layer.amount.empty()) {
      const ResolvedQuantity amount = amount_of(settings, facts);
      legend.name = name_of_sum(settings, facts, column);
      legend.dimension = amount.dimension / pow(dimensions::length, layer.dimensions());
      legend.is_signed = amount.is_signed;
    }
    add_weight(legend, layer, settings, facts);
  }
  legend.has_named_unit = !settings.style.map_unit.empty() && !is_highlight;
  legend.unit =
      legend.has_named_unit ? named_unit(legend, settings, facts) : shown_unit(legend.dimension, settings, facts);
  if (legend.has_named_unit && is_of_stars(layer.quantity.empty() ? layer.amount : layer.quantity) &&
      legend.dimension.fixed_unit.find("solLum") != std::string::npos)
    require_solar_luminosities(settings.style.map_unit);
  return legend;
}

Layer shown_layer(const Settings& settings, const Facts& facts) {
  if (settings.least_h > settings.most_h) throw usage_error("min-h is larger than max-h; change one of them");
  Layer layer{.selection = selection_of(settings, facts),
              .mode = mode_of(settings, facts.info()),
              .quantity = resolve_quantity(settings.quantity, settings, facts).served,
              .weight = resolve_quantity(settings.weight, settings, facts).served,
              .amount = amount_of(settings, facts).served,
              .statistic = settings.statistic,
              .least_h = settings.least_h,
              .most_h = settings.most_h};
  add_stack(layer, settings, facts);
  if (settings.phase.axes) layer.places = places_of(settings, facts);
  return layer;
}

// The quantities that a particle must have to be drawn in this layer.
std::vector<std::string> needs_of(const Layer& layer) {
  std::vector<std::string> names{layer.quantity, layer.weight, layer.amount, layer.stack.quantity, layer.stack.blur};
  for (const Cut& cut : layer.selection.cuts) names.push_back(cut.quantity);
  std::erase(names, "");
  return names;
}

// There are none where the families make one map: for light, which is that of all the stars on show together, and where
// a layer would be left out for want of a quantity.
std::span<const FamilyLayer> family_layers(const Layer& shown, const Settings& settings, const Facts& facts) {
  const auto is_lacking = [&](const FamilyLayer& layer) {
    const std::vector<const Part*> parts = parts_in(facts.info(), layer.selection);
    return !parts.empty() &&
           !std::ranges::all_of(needs_of(shown), [&](const auto& name) { return any_serves(parts, name); });
  };
  if (!settings.light.bands.empty() || std::ranges::any_of(settings.layers, is_lacking)) return {};
  return settings.layers;
}

// With a quantity, the light only weighs its mean.
bool shows_bands(const Settings& settings) { return has_light(settings) && settings.quantity.empty(); }

std::string own_colormap(const FamilyLayer& layer) {
  if (!layer.colormap.empty()) return layer.colormap;
  const auto family =
      std::ranges::find_if(all_families, [&](Family f) { return layer.selection.families.contains(f); });
  return std::string(family_colormap(family == all_families.end() ? Family::dark : *family));
}

void add_layers(Scene& scene, const Settings& settings, const Facts& facts) {
  const plugin::Pipeline plugins = plugins_of(scene.interaction);
  const auto add = [&](const Layer& layer, bool is_highlight = false) -> Legend& {
    scene.interaction.layers.push_back(layer);
    return scene.legends.emplace_back(legend_of(layer, plugins, settings, facts, is_highlight));
  };
  const Layer shown = shown_layer(settings, facts);
  const std::span<const FamilyLayer> families = family_layers(shown, settings, facts);
  if (shows_bands(settings)) {
    add_bands(scene, shown, settings, facts);
  } else if (families.empty()) {
    add(shown);
  }
  for (const FamilyLayer& family : families) {
    Layer layer = shown;
    layer.selection = family.selection;
    layer.selection.cuts = shown.selection.cuts;
    add(layer).colormap = own_colormap(family);
  }
  if (const std::optional<Settings> plain = settings_of_shade(settings, shown.mode)) {
    Layer column = shown_layer(*plain, facts);
    column.selection = particles_of_mean(scene.interaction.layers[0], facts.info());
    scene.interaction.layers.push_back(column);
    scene.legends.emplace_back(legend_of(column, plugins, *plain, facts)).shades = true;
  }
  if (settings.marks && settings.mark_style == MarkStyle::highlight && !settings.keeps_planes) {
    Legend& legend = add({.selection = only_marked(shown.selection),
                          .mode = shown.mode,
                          .least_h = shown.least_h,
                          .most_h = shown.most_h,
                          .places = shown.places},
                         true);
    legend.particles = "marked";
    legend.colormap = highlight_colormap;
  }
}

// A `detail` that covers all the particles asks for the exact frame, unless a tiling repeats them.
void limit_particles(Interaction& interaction, const Settings& settings, const Facts& facts) {
  if (settings.quick == 0 && settings.detail == 0) return;
  const uint64_t count = count_in(facts.info(), families_on_show(settings));
  const uint64_t absorbing = interaction.absorbs() ? count_in(facts.info(), interaction.layers.back().selection) : 0;
  if (settings.quick > 0) {
    interaction.portion.to = std::min(1.0, static_cast<double>(settings.quick) / static_cast<double>(count));
  } else if (settings.detail < count + absorbing || interaction.view.tiled()) {
    interaction.detail = {.count = settings.detail, .memory = settings.memory};
  }
}

// The redshift, or the time in one unit for the whole series.
std::string caption_of(const Facts& facts, UnitSystem system) {
  if (facts.units.cosmological) return time_label(facts.units, facts.time, system);
  const Timeline& series = facts.timeline;
  const double longest = std::max(std::abs(series.time(0)), std::abs(series.time(series.size() - 1)));
  const bool is_known = can_convert(facts.units, dimensions::time, UnitSystem::physical);
  const Conversion unit = readable_unit(facts.units, dimensions::time, is_known ? system : UnitSystem::file, longest);
  return fmt::format("t = {}{}{}", format_number(facts.time * unit.factor, 4), unit.label.empty() ? "" : " ",
                     unit.label);
}

// "vlos from -200 to 200 km/s".
std::string caption_of(const CubeAxis& axis, const Units& units, UnitSystem system) {
  const double low = axis.low / axis.unit.factor, high = axis.high / axis.unit.factor;
  const Conversion unit =
      readable_unit(units, axis.dimension, axis.dimension == Dimension{} ? UnitSystem::file : system,
                    std::max(std::abs(low), std::abs(high)));
  return fmt::format("{} from {} to {}{}{}", axis.name, format_number(low * unit.factor, 4),
                     format_number(high * unit.factor, 4), unit.label.empty() ? "" : " ", unit.label);
}

// The periodic box's copy that holds the centre, or else the particles' bounds.
Box box_of(const View& view, const Facts& facts) {
  const bool claimed = view.period == facts.info().period;
  const bool closed = view.period.x > 0 && view.period.y > 0 && view.period.z > 0;
  Box box = claimed && closed ? Box{} : facts.bounds;
  const Vec3 middle = view.center + wrap((claimed ? facts.info().box_center : box.middle()) - view.center, view.period);
  for (int axis = 0; axis < 3; ++axis) {
    if (view.period[axis] <= 0) continue;
    box.low[axis] = middle[axis] - view.period[axis] / 2;
    box.high[axis] = middle[axis] + view.period[axis] / 2;
  }
  return box;
}

}  // namespace

View view_of(const Settings& settings, const Facts& facts) {
  const Viewpoint& camera = settings.camera;
  HUBBLE_CHECK(camera.center && camera.width, "the view of {} was not chosen", facts.title);
  return {.center = *camera.center,
          .width = *camera.width,
          .rotation = camera.rotation,
          .size = settings.size,
          .z_shift = camera.z_shift,
          .depth = camera.depth,
          .period = facts.period,
          .tile = settings.tile,
          .perspective = camera.perspective};
}

Conversion shown_unit(const Dimension& dimension, const Settings& settings, const Facts& facts) {
  return conversion(facts.units, dimension, settings.style.units);
}

void check_drawable(const Settings& settings, const Facts& facts) {
  check_halo_lengths(settings);
  check_light(settings, facts);
  const Layer shown = shown_layer(settings, facts);
  for (const std::string& name : needs_of(shown)) require_quantity(facts.info(), shown.selection, name);
  check_overlays(settings, facts);
  if (settings.style.scale && settings.style.range) check_range(*settings.style.scale, *settings.style.range);
  // A grid or a diagram differs from the picture in its unit, so map-unit is held against the one that is drawn.
  const bool is_drawn = has_phase(settings) ? shown.is_diagram() : settings.grid.cells == 0 || settings.keeps_planes;
  if (Scene trial; shows_bands(settings)) {
    add_bands(trial, shown, settings, facts);
  } else if (is_drawn) {
    legend_of(shown, {}, settings, facts);
  }
  check_phase(settings, facts);
}

Scene resolve(const Settings& settings, const Facts& facts) {
  check_drawable(settings, facts);
  const View view = view_of_grid(view_of(settings, facts), settings);
  Scene scene{.interaction = {.view = view,
                              .rest_velocity = settings.camera.rest_velocity,
                              .plugins = settings.phase.axes ? std::vector<std::string>{} : settings.plugins,
                              .tree = settings.tree},
              .style = settings.style,
              .units = facts.units,
              .length = shown_unit(dimensions::length, settings, facts)};
  // A scale bar, and the steps of a figure's axes, are up to a quarter of the width.
  scene.axes_length = readable_unit(facts.units, dimensions::length, settings.style.units, view.width / 4);
  scene.labelled_width = view.width * scene.length.factor;
  scene.halos = facts.halos;
  add_layers(scene, settings, facts);
  add_overlays(scene, settings, facts);
  add_absorber(scene, settings, facts);
  limit_particles(scene.interaction, settings, facts);
  if (facts.time != 0 || facts.timeline.size() > 1) scene.caption = caption_of(facts, settings.style.units);
  scene.cube = cube_axis_of(settings, facts);
  const auto add_caption = [&](const std::string& more) {
    scene.caption += (scene.caption.empty() ? "" : ",  ") + more;
  };
  if (scene.cube && !settings.keeps_planes) add_caption(caption_of(*scene.cube, facts.units, settings.style.units));
  if (const uint64_t detail = scene.interaction.detail.count; detail > 0) {
    add_caption("not exact: detail " + format_number(static_cast<double>(detail), 2));
  } else if (io::atlas::is_overview(facts.info())) {
    add_caption("not exact");
  }
  if (settings.phase.axes) {
    scene.axes = diagram_axes_of(settings, facts);
    scene.labelled_width = 0;  // The view's width has no bearing on a diagram.
  } else if (settings.style.outline && !settings.style.bare) {
    if (const Box box = box_of(view, facts); !box.empty()) scene.box = box;
  }
  return scene;
}

Setup setup_of(const Settings& settings, const Facts& facts) {
  const auto output = static_cast<size_t>(settings.position);
  Setup setup{.holding = {.input = facts.timeline.input(output),
                          .load = {.region = settings.region,
                                   .region_period = settings.region ? facts.period : Vec3{0},
                                   .group = settings.region_group},
                          .smoothing = settings.smoothing,
                          .period = facts.period,
                          .backend = settings.backend,
                          .halo_search = facts.halo_search},
              .between = settings.position - static_cast<double>(output),
              .threads = settings.threads,
              .memory = settings.memory,
              .marks = settings.marks};
  if (settings.backend != Backend::automatic)
    setup.holding.smoothing.processor = settings.backend == Backend::cuda ? Processor::gpu : Processor::cpu;
  if (setup.between > 0) setup.holding.next = facts.timeline.input(output + 1);
  return setup;
}

}  // namespace hubble
