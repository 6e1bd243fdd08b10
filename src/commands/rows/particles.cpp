// Which families are drawn and in which mode, and how they are loaded.
#include "commands/rows/rows.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "image/colormap.hpp"
#include "session/light.hpp"
#include "session/overlays.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

constexpr size_t most_layers = 4;

// At a live view, other families set aside what they lack, where a script would get an error at its next frame.
Action changing_families(Caller caller, std::function<void(Settings&)> change) {
  return {[caller, change = std::move(change)](Session& session, Source& source) {
    Settings& settings = session.settings;
    const Selection before = families_on_show(settings);
    const std::pair chosen{settings.selection, settings.layers};
    change(settings);
    if (is_live(caller) && chosen != std::pair{settings.selection, settings.layers} && hides_families(settings)) {
      switch_off_light(settings);
      note("light is for the stars alone, so it is switched off; light I,V,B brings it back");
    }
    if (is_live(caller) && families_on_show(settings) != before) {
      drop_what_is_lacking(source.facts(settings), settings);
      drop_lacking_overlays(source.facts(settings), settings);
    }
  }};
}

Option mode() {
  std::vector<std::string> names, told;
  for (const ModeInfo& info : modes()) {
    const char* gloss = info.is_smooth ? " (a smoothed column)" : " (an unsmoothed column)";
    told.push_back(names.emplace_back(info.name) + (info.is_column ? gloss : ""));
  }
  const std::string help = "What a pixel shows: " + join(std::span(told).first(told.size() - 1)) + " or " + told.back();
  return choice({"mode", "NAME", help.c_str(), of_view}, HUBBLE_SETTING(mode), names).shown_as(Control::one_of);
}

Option family() {
  const auto parse = [](const Command& c) {
    return changing_families(c.caller, [families = arguments::families(c.argument)](Settings& settings) {
      show_families(settings, families);
    });
  };
  const auto offers = [](const Session&, const SnapshotInfo& info) {
    std::vector<std::string> names = family_names(info);
    names.insert(names.begin(), "all");
    return names;
  };
  return setting(
             {"family", "NAMES", "Any of gas, dark, star, bh, highres (the lightest dark ones) and type0 to type5",
              of_view},
             Argument::text, [](const Session& s) { return families_text(s.settings.selection); }, parse)
      .with(&Option::offers, offers)
      .with(&Option::automatic, [](const Session& s) { return families_text(families_on_show(s.settings)); })
      .with(&Option::disturbs, "layers")
      .shown_as(Control::several_of);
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

std::string layers_text(const Session& session) {
  const Settings& settings = session.settings;
  std::vector<std::string> pieces;
  pieces.reserve(settings.layers.size());
  for (const auto& [selection, colormap] : settings.layers) {
    pieces.push_back(families_text(selection, "+") + (colormap.empty() ? "" : ":" + colormap));
  }
  return pieces.empty() ? "off" : join(pieces, ",");
}

Action set_layers(const Command& command) {
  return changing_families(command.caller,
                           [layers = parse_layers(command.argument)](Settings& settings) { settings.layers = layers; });
}

Action set_period(const Command& command) {
  if (arguments::is_automatic(command.argument)) return HUBBLE_SETTING(period).set(std::nullopt);
  const std::string text = arguments::is_off(command.argument) ? "0" : command.argument;
  const bool three = text.find(',') != std::string::npos || words(text).size() == 3;
  const std::vector<TypedLength> sides = three ? arguments::lengths(text, 3) : std::vector(3, arguments::length(text));
  for (const TypedLength& side : sides) {
    if (side.amount.value < 0) throw usage_error("'{}' should be 0 or more", text);
  }
  return {[sides](Session& session, Source& source) {
    session.settings.period = point_in_file_units(sides, session.settings, source);
  }};
}

// "halo:5" or "subhalo:12".
std::optional<StoredGroup> parse_group(std::string_view text) {
  const std::vector<std::string_view> pieces = split(text, ':');
  if (pieces.size() != 2 || (pieces[0] != "halo" && pieces[0] != "subhalo")) return std::nullopt;
  const std::optional<uint64_t> number = parse_count(pieces[1]);
  if (!number) throw usage_error("'{}' should end with a number, as in {}:5", text, pieces[0]);
  return StoredGroup{static_cast<int64_t>(*number), pieces[0] == "subhalo"};
}

Action set_region(const Command& command) {
  const std::optional<StoredGroup> group = parse_group(command.argument);
  if (group || arguments::is_off(command.argument)) {
    return {[group](Session& session, Source&) {
      session.settings.region.reset();
      session.settings.region_group = group;
    }};
  }
  const std::vector<TypedLength> sphere = arguments::lengths(command.argument, 4);
  if (sphere[3].amount.value <= 0) throw usage_error("the radius in '{}' should be above 0", command.argument);
  return {[sphere](Session& session, Source& source) {
    session.settings.region_group.reset();
    session.settings.region = Sphere{point_in_file_units(sphere, session.settings, source),
                                     source.in_file_units(sphere[3], session.settings)};
  }};
}

std::string region_text(const Session& session) {
  const Settings& settings = session.settings;
  if (const auto& group = settings.region_group) return fmt::format("{}:{}", group->quantity(), group->number);
  return settings.region ? text_of(settings.region->center) + "," + text_of(settings.region->radius) : "off";
}

}  // namespace

std::vector<Option> particles() {
  return {
      mode(),
      family(),
      setting({"layers", "FAMILY[:COLORMAP],...", "Draws families over each other, each in its own colours", of_view,
               "off"},
              Argument::text, layers_text, set_layers)
          .with(&Option::replaces, "family"),
  };
}

std::vector<Option> loading() {
  return {
      setting(
          {"period", "L", "The periodic box's side, or its three sides; 0 for none", of_view, "0"}, Argument::text,
          [](const Session& s) { return s.settings.period ? text_of(*s.settings.period) : "auto"; }, set_period),
      toggle({"tile", "", "Draws the periodic copies too", of_view}, HUBBLE_SETTING(tile)),
      setting({"region", "X,Y,Z,R", "Loads only this sphere, or the members of halo:N or subhalo:N", of_view | costly,
               "off"},
              Argument::text, region_text, set_region),
      count({"neighbors", "K", "How many neighbours a computed density comes from", of_view | costly},
            HUBBLE_SETTING(smoothing.neighbors), 1, 10'000),
      choice({"estimator", "NAME", "gather or symmetric: how densities are computed", of_view},
             HUBBLE_SETTING(smoothing.estimator), {"gather", "symmetric"}),
      toggle({"resmooth", "", "Computes densities and smoothing lengths although the file has them", of_view},
             HUBBLE_SETTING(smoothing.resmooth)),
  };
}

}  // namespace hubble::rows
