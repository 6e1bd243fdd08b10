// The rows that take expressions: which particles pass, and what a pixel holds.
#include <algorithm>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "io/named_unit.hpp"
#include "session/map_unit.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

constexpr size_t most_definitions = 64;

Action define(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(definitions).set({});
  const std::string_view text = command.argument;
  const size_t sign = text.find('=');
  if (sign == std::string_view::npos)
    throw usage_error("'{}' should be NAME=EXPRESSION, such as mach=speed/sound_speed", text);
  return {[typed = Definition{on_one_line(text.substr(0, sign)), on_one_line(text.substr(sign + 1))}](Session& session,
                                                                                                      Source& source) {
    std::vector<Definition>& all = session.settings.definitions;
    const auto same = std::ranges::find(all, typed.name, &Definition::name);
    (same != all.end() ? *same : all.emplace_back()) = typed;
    if (all.size() > most_definitions)
      throw usage_error("there can be {} definitions; no-define removes them", most_definitions);
    vocabulary_of(session.settings, source.facts(session.settings)).check_definitions();
  }};
}

std::string definitions_text(const Session& session) {
  std::vector<std::string> texts;
  texts.reserve(session.settings.definitions.size());
  for (const auto& [name, text] : session.settings.definitions) texts.push_back(fmt::format("{}={}", name, text));
  return texts.empty() ? "off" : join(texts, "\n");
}

Action add_cut(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(cuts).set({});
  return {[typed = on_one_line(command.argument)](Session& session, Source& source) {
    Settings& settings = session.settings;
    if (settings.cuts.size() == most_typed_cuts) {
      throw usage_error("at most {} cuts apply at once; no-where removes them, and 'and' joins them", most_typed_cuts);
    }
    settings.cuts.push_back(vocabulary_of(settings, source.facts(settings)).checked_cut(typed));
  }};
}

std::string cuts_text(const Session& session) {
  return session.settings.cuts.empty() ? "off" : join(session.settings.cuts, "\n");
}

Action set_mask(const Command& command) {
  const auto level_or_none = [](double level) { return level > 0 ? std::optional(level) : std::nullopt; };
  const std::string typed = arguments::is_off(command.argument) ? "0" : command.argument;
  if (parse_number(typed)) return HUBBLE_SETTING(mask).set(level_or_none(arguments::number(typed)));
  return {[=](Session& session, Source& source) {
    const Facts facts = source.facts(session.settings);
    const Dimension density = dimension_of(facts.info(), "density");
    const std::optional<double> level = vocabulary_of(session.settings, facts).quantity_in(typed, density).constant;
    if (!level) throw usage_error("'{}' is not a finite number, or one with a unit such as 1e-24g/cm^3", typed);
    session.settings.mask = level_or_none(*level);
  }};
}

void check_unit(const std::string& unit) {
  if (!names_magnitudes(unit)) parse_unit(unit);
}

// The families' own colours suit densities, and would make a muddle of a velocity or a temperature.
void join_plain_layers(Settings& settings) {
  const auto is_plain = [](const FamilyLayer& layer) { return layer.colormap.empty(); };
  if (has_light(settings) || settings.layers.empty() || !std::ranges::all_of(settings.layers, is_plain)) return;
  show_families(settings, families_on_show(settings));
}

}  // namespace

Option quantity(Row row, Slot<std::string> slot) {
  const auto offers = [none = std::string(row.off)](const Session& session, const SnapshotInfo& info) {
    const std::vector<const Part*> parts = parts_on_show(info, session.settings);
    std::vector<std::string> names = quantity_names(parts), more = built_in_names(info, parts);
    for (const Definition& definition : session.settings.definitions) more.push_back(definition.name);
    for (const std::string& name : more) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    std::erase(names, none);
    names.insert(names.begin(), none);
    return names;
  };
  const auto parse = [=](const Command& c) {
    if (arguments::is_off(c.argument) || arguments::is_word(c.argument, row.off)) return slot.set("");
    return Action{[=, typed = on_one_line(c.argument)](Session& session, Source& source) {
      slot.of(session) = vocabulary_of(session.settings, source.facts(session.settings)).checked_quantity(typed);
      if (is_live(c.caller) && c.name == "quantity") join_plain_layers(session.settings);
    }};
  };
  const auto get = [=](const Session& s) { return slot.read(s).empty() ? row.off : slot.read(s); };
  return setting(row, Argument::text, get, parse).with(&Option::offers, offers);
}

std::vector<Option> quantities() {
  return {
      setting({"define", "NAME=EXPR", "A new quantity, such as \"mach=speed/sound_speed\"", of_view | repeats, "off"},
              Argument::text, definitions_text, define),
      setting({"where", "CUT", "A condition, such as \"1e3<temperature<1e5 and r<10kpc\"", of_view | repeats, "off"},
              Argument::text, cuts_text, add_cut),
      setting(
          {"mask", "LEVEL", "Hides the particles whose density is below this", of_view, "off"}, Argument::number,
          [](const Session& s) { return s.settings.mask ? text_of(*s.settings.mask) : "off"; }, set_mask),
      quantity({"quantity", "EXPR", "Maps this property or expression in place of the density", of_view, "none"},
               HUBBLE_SETTING(quantity))
          .shown_as(Control::menu),
      quantity({"weight", "EXPR", "Multiplies each particle's mass by this property or expression", of_view, "mass"},
               HUBBLE_SETTING(weight)),
      text({"map-unit", "UNIT", "The unit of the values, the range and the colour bar, such as Msun/pc^2", of_view,
            "auto"},
           HUBBLE_SETTING(style.map_unit), check_unit),
  };
}

}  // namespace hubble::rows
