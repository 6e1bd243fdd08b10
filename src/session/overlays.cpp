#include "session/overlays.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "session/light.hpp"
#include "session/shown.hpp"
#include "session/sums.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

Selection families_of(const OverlayChoice& choice, const Settings& settings) {
  return choice.families.value_or(families_on_show(settings));
}

// Other families take those of the cuts that they can: one on the height, say, but not one on the temperature.
Layer layer_for(const OverlayChoice& choice, Settings settings, const Facts& facts) {
  const Selection shown = selection_of(settings, facts);
  show_families(settings, families_of(choice, settings));
  settings.light.bands.clear();  // Overlays are plain maps.
  settings.absorber = {};
  const Mode mode = mode_of(settings, facts.info());
  Layer layer{.selection = settings.selection,
              .mode = info_of(mode).is_weighted ? mode : Mode::los,
              .least_h = settings.least_h,
              .most_h = settings.most_h};
  const std::vector<const Part*> parts = parts_on_show(facts.info(), settings);
  for (const Cut& cut : shown.cuts) {
    if (any_serves(parts, cut.quantity)) layer.selection.cuts.push_back(cut);
  }
  return layer;
}

Legend legend_for(const Layer& layer, std::string name, const Dimension& dimension, const Settings& settings,
                  const Facts& facts) {
  const std::string families = families_text(layer.selection, " + ");
  return {.particles = families == "all" ? "" : families,
          .name = std::move(name),
          .dimension = dimension,
          .unit = conversion(facts.units, dimension, settings.style.units)};
}

// Those of the middle band on show. Over any other map, they are those of the stars in V.
void add_isophotes(Scene& scene, Settings settings, const Facts& facts) {
  if (!has_light(settings)) settings.contour.families = {{Family::star}};
  const Layer layer = layer_for(settings.contour, settings, facts);
  const std::vector<std::string>& bands = settings.light.bands;
  settings.light.bands = {bands.empty() ? "V" : bands[bands.size() / 2]};
  settings.style.map_unit = magnitude_label;
  if (!info_of(layer.mode).is_column)
    throw usage_error("contour light needs a column; give mode project, or no-contour");
  Scene own;
  add_bands(own, layer, settings, facts);
  require_quantity(facts.info(), layer.selection, own.interaction.layers[0].amount);
  scene.contours = {own.legends[0], scene.interaction.layers.size()};
  scene.interaction.layers.push_back(own.interaction.layers[0]);
}

void add_contours(Scene& scene, const Settings& settings, const Facts& facts) {
  if (!settings.contour.families && settings.contour.quantities.empty()) return add_isophotes(scene, settings, facts);
  Layer layer = layer_for(settings.contour, settings, facts);
  ResolvedQuantity shown = info_of(layer.mode).is_column
                               ? ResolvedQuantity{.spoken = "surface density", .dimension = dimensions::surface_density}
                               : ResolvedQuantity{.spoken = "density", .dimension = dimensions::density};
  if (!settings.contour.quantities.empty()) {
    shown = resolve_quantity(settings.contour.quantities[0], settings, facts);
    if (!settings.contour.families) {
      layer.weight = resolve_quantity(settings.weight, settings, facts).served;
      layer.amount = amount_of(settings, facts).served;
    }
  }
  layer.quantity = shown.served;
  scene.contours = {legend_for(layer, shown.spoken, shown.dimension, settings, facts), scene.interaction.layers.size()};
  scene.contours->legend.is_signed = shown.is_signed;
  scene.interaction.layers.push_back(std::move(layer));
}

// The components are averaged in the file's axes and turned afterwards, so that turning the view computes no column.
void add_arrows(Scene& scene, const Settings& settings, const Facts& facts) {
  const std::vector<std::string>& components = settings.arrows.quantities;
  Vocabulary vocabulary = vocabulary_of(settings, facts);
  const auto varying =
      std::ranges::find_if(components, [&](const std::string& text) { return !vocabulary.quantity(text).constant; });
  const Dimension dimension = vocabulary.quantity(varying == components.end() ? components[0] : *varying).dimension;
  Layer layer = layer_for(settings.arrows, settings, facts);
  scene.arrows = {legend_for(layer, settings.arrows.vector_name, dimension, settings, facts),
                  scene.interaction.layers.size()};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 direction{0};
    direction[axis] = 1;
    direction = scene.interaction.view.rotation * direction;
    const ResolvedQuantity own = vocabulary.quantity(components[axis]);
    layer.quantity =
        own.dimension == dimension ? own.served : vocabulary.quantity_in(components[axis], dimension).served;
    if (std::hypot(direction.x, direction.y) < 1e-12) continue;
    scene.arrows->directions.push_back(direction);
    scene.interaction.layers.push_back(layer);
  }
}

// The name of what its particles lack, or nothing.
std::string lacked_by(const OverlayChoice& choice, const Settings& settings, const Facts& facts) {
  const std::vector<const Part*> parts = parts_in(facts.info(), families_of(choice, settings));
  for (const std::string& typed : choice.quantities) {
    const std::string served = resolve_quantity(typed, settings, facts).served;
    if (!parts.empty() && !any_serves(parts, served)) return lacking_in(parts, served);
  }
  return {};
}

}  // namespace

void add_overlays(Scene& scene, const Settings& settings, const Facts& facts) {
  if (settings.phase.axes) return;  // They belong to the picture beside a diagram.
  if (settings.style.bare || (settings.contour.text.empty() && settings.arrows.text.empty())) return;
  if (plugins_of(scene.interaction).sets_value())
    throw usage_error("a plugin sets the value of every layer, so there can be no contours or arrows; use no-plugin");
  if (!settings.contour.text.empty()) add_contours(scene, settings, facts);
  if (!settings.arrows.text.empty()) add_arrows(scene, settings, facts);
}

void check_overlays(const Settings& settings, const Facts& facts) {
  for (const auto& [option, choice] :
       {std::pair{"contour", &settings.contour}, std::pair{"arrows", &settings.arrows}}) {
    if (const std::string lacked = lacked_by(*choice, settings, facts); !lacked.empty()) {
      throw usage_error("{} {}: the particles ({}) have no {}; name a family that has, as in FAMILY:{}", option,
                        choice->text, families_text(families_of(*choice, settings)), lacked,
                        choice->text.substr(choice->text.find(':') + 1));
    }
  }
}

void drop_lacking_overlays(const Facts& facts, Settings& settings) {
  for (OverlayChoice* choice : {&settings.contour, &settings.arrows}) {
    const std::string lacked = lacked_by(*choice, settings, facts);
    if (lacked.empty()) continue;
    note("these particles have no {}, so it is no longer drawn over the map", lacked);
    *choice = {};
  }
}

}  // namespace hubble
