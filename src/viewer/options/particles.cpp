// Which particles are drawn, and what a pixel holds.
#include "core/text.hpp"
#include "image/colormap.hpp"
#include "viewer/options/rows.hpp"
#include "viewer/quantities.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

constexpr size_t most_layers = 4;
constexpr size_t most_cuts = Selection::most_cuts - 2;  // The mask and the marks are cuts too.

Option family() {
  return setting(
      {"family", "NAMES", "Any of gas, dark, star, bh, highres (the lightest dark ones) and type0 to type5", of_view},
      Argument::text, [](const Settings& s) { return arguments::families_text(s.selection); },
      [](const Command& c) {
        return Action{[families = arguments::families(c.argument)](Viewer& viewer) {
          Settings& settings = viewer.settings();
          settings.selection = {families.families, families.types, families.highres, settings.selection.cuts};
          settings.layers.clear();
        }};
      });
}

std::vector<FamilyLayer> parse_layers(std::string_view text) {
  std::vector<FamilyLayer> layers;
  if (arguments::is_off(text)) return layers;
  for (const std::string_view piece : arguments::pieces(text)) {
    const size_t colon = piece.find(':');
    FamilyLayer& layer = layers.emplace_back(FamilyLayer{arguments::families(piece.substr(0, colon))});
    if (colon != std::string_view::npos) layer.colormap = find_colormap(trim(piece.substr(colon + 1))).name;
  }
  if (layers.size() > most_layers) throw usage_error("a picture has at most {} layers", most_layers);
  return layers;
}

std::string layers_text(const Settings& settings) {
  std::vector<std::string> pieces;
  pieces.reserve(settings.layers.size());
  for (const auto& [selection, colormap] : settings.layers) {
    pieces.push_back(arguments::families_text(selection, "+") + (colormap.empty() ? "" : ":" + colormap));
  }
  return pieces.empty() ? "off" : join(pieces, ",");
}

Action add_cut(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(selection.cuts).set({});
  return {[cut = arguments::cut(command.argument)](Viewer& viewer) {
    std::vector<Cut>& cuts = viewer.settings().selection.cuts;
    if (cuts.size() == most_cuts) throw usage_error("at most {} cuts apply at once; no-where removes them", most_cuts);
    cuts.push_back({find_quantity(viewer.info(), cut.quantity), cut.comparison, cut.value});
  }};
}

std::string cuts_text(const Settings& settings) {
  std::vector<std::string> texts;
  texts.reserve(settings.selection.cuts.size());
  for (const Cut& cut : settings.selection.cuts) texts.push_back(text_of(cut));
  return texts.empty() ? "off" : join(texts, "\n");
}

Option mask() {
  const auto slot = HUBBLE_SETTING(mask);
  return setting(
      {"mask", "LEVEL", "Hides the particles whose density is below this", of_view, "off"}, Argument::number,
      [](const Settings& s) { return s.mask ? text_of(*s.mask) : "off"; },
      [=](const Command& c) {
        const double level = arguments::is_off(c.argument) ? 0 : arguments::number(c.argument);
        return slot.set(level > 0 ? std::optional(level) : std::nullopt);
      });
}

Option quantity(Row row, Slot<std::string> slot) {
  return setting(
      row, Argument::text, [=](const Settings& s) { return slot.read(s).empty() ? row.off : slot.read(s); },
      [=](const Command& c) {
        if (arguments::is_off(c.argument) || arguments::is_word(c.argument, row.off)) return slot.set("");
        return Action{[=, name = c.argument](Viewer& viewer) {
          slot.of(viewer.settings()) = find_quantity(viewer.info(), name);
        }};
      });
}

Action set_period(const Command& command) {
  if (arguments::is_automatic(command.argument)) return HUBBLE_SETTING(period).set(std::nullopt);
  const std::string text = arguments::is_off(command.argument) ? "0" : command.argument;
  const bool three = text.find(',') != std::string::npos || words(text).size() == 3;
  const std::vector<Length> sides = three ? arguments::lengths(text, 3) : std::vector(3, parse_length(text));
  for (const Length& side : sides) {
    if (side.value < 0) throw usage_error("'{}' should be 0 or more", text);
  }
  return {[sides](Viewer& viewer) { viewer.settings().period = point_in_file_units(viewer, sides); }};
}

Action set_region(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(region).set(std::nullopt);
  const std::vector<Length> sphere = arguments::lengths(command.argument, 4);
  if (sphere[3].value <= 0) throw usage_error("the radius in '{}' should be above 0", command.argument);
  return {[sphere](Viewer& viewer) {
    viewer.settings().region = Sphere{point_in_file_units(viewer, sphere), viewer.in_file_units(sphere[3])};
  }};
}

std::string region_text(const Settings& settings) {
  return settings.region ? text_of(settings.region->center) + "," + text_of(settings.region->radius) : "off";
}

}  // namespace

std::vector<Option> particles() {
  return {
      choice({"mode", "NAME", "max, los, nearest, project or slice", of_view}, HUBBLE_SETTING(mode),
             {"max", "los", "nearest", "project", "slice"}),
      family(),
      setting({"layers", "FAMILY[:COLORMAP],...", "Draws families over each other, each in its own colours", of_view,
               "off"},
              Argument::text, layers_text,
              [](const Command& c) { return HUBBLE_SETTING(layers).set(parse_layers(c.argument)); }),
      setting({"where", "CUT", "A cut on any quantity, such as \"temperature<3e4\"", of_view | repeats, "off"},
              Argument::text, cuts_text, add_cut),
      mask(),
      quantity({"quantity", "NAME", "Maps this property in place of the density", of_view, "none"},
               HUBBLE_SETTING(quantity)),
      quantity({"weight", "NAME", "Multiplies each particle's mass by this property", of_view, "mass"},
               HUBBLE_SETTING(weight)),
      setting(
          {"period", "L", "The periodic box's side, or its three sides; 0 for none", of_view, "0"}, Argument::text,
          [](const Settings& s) { return s.period ? text_of(*s.period) : "auto"; }, set_period),
      toggle({"tile", "", "Draws the periodic copies too", of_view}, HUBBLE_SETTING(tile)),
      setting({"region", "X,Y,Z,R", "Loads only this sphere", of_view | costly, "off"}, Argument::text, region_text,
              set_region),
      count({"neighbors", "K", "How many neighbours a computed density comes from", of_view | costly},
            HUBBLE_SETTING(smoothing.neighbors), 1, 10'000),
      choice({"estimator", "NAME", "gather or symmetric: how densities are computed", of_view},
             HUBBLE_SETTING(smoothing.estimator), {"gather", "symmetric"}),
      toggle({"resmooth", "", "Computes densities and smoothing lengths although the file has them", of_view},
             HUBBLE_SETTING(smoothing.resmooth)),
  };
}

}  // namespace hubble::rows
