// Starlight, dust, and whatever else absorbs.
#include "session/light.hpp"

#include <algorithm>

#include "commands/rows/rows.hpp"
#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/population.hpp"
#include "dataset/quantities.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

// "V", "I,V,B" or "IVB". Small letters are refused, since u, r and i are the filters of another system.
std::vector<std::string> parse_bands(std::string_view text) {
  std::vector<std::string> bands;
  for (const std::string_view word : words(text, ", \t")) {
    for (const char letter : word) bands.emplace_back(1, letter);
  }
  if (std::ranges::count(bands, nullptr, find_band) > 0)
    throw usage_error("'{}' should name bands out of {}, in capitals, as V or I,V,B does", text,
                      join(band_names(), " "));
  if (bands.size() != 1 && bands.size() != 3)
    throw usage_error("'{}' should be one band, or three for red, green and blue, such as I,V,B", text);
  return bands;
}

// At a live view, light takes the place of what the map showed, where a script would get an error at its next frame.
void make_way_for_light(Settings& settings, const Facts& facts) {
  if (!families_on_show(settings).families.contains(Family::star) && count_in(facts.info(), {{Family::star}}) > 0)
    show_families(settings, {{Family::star}});
  if (settings.mode && !info_of(*settings.mode).is_column) settings.mode.reset();
  for (std::string* typed : {&settings.quantity, &settings.weight, &settings.sum, &settings.integrand}) typed->clear();
  settings.statistic = Statistic::mean;
  settings.style.map_unit.clear();
  settings.style.range.reset();
  drop_what_is_lacking(facts, settings);
}

Action set_light(const Command& command) {
  const bool is_off = arguments::is_off(command.argument);
  return {[bands = is_off ? std::vector<std::string>{} : parse_bands(command.argument), live = is_live(command.caller)](
              Session& session, Source& source) {
    Settings& settings = session.settings;
    if (live && bands.empty()) switch_off_light(settings);
    const size_t before = std::exchange(settings.light.bands, bands).size();
    if (!live || bands.empty() || before == bands.size()) return;
    if (before == 0 || !settings.quantity.empty()) make_way_for_light(settings, source.facts(settings));
    settings.style.range.reset();  // That of three bands is in magnitudes, whatever the unit is.
  }};
}

std::string light_text(const Session& session) {
  return session.settings.light.bands.empty() ? "off" : join(session.settings.light.bands, ",");
}

Action set_dust(const Command& command) {
  const std::string_view text = trim(command.argument);
  const auto slot = HUBBLE_SETTING(light.dust);
  if (arguments::is_off(text)) return slot.set(0);
  if (text.find_first_of("0123456789") == std::string_view::npos) return slot.set(arguments::toggle(text) ? 1 : 0);
  const double factor = arguments::number(text);
  if (factor < 0 || factor > 1e6) throw usage_error("the factor '{}' should be from 0 to 1e6", text);
  return slot.set(factor);
}

std::string dust_text(const Session& session) {
  return session.settings.light.dust > 0 ? arguments::text_of(session.settings.light.dust) : "off";
}

Action set_population(const Command& command) {
  const bool is_built_in = arguments::is_off(command.argument) || arguments::is_automatic(command.argument);
  return {[path = is_built_in ? "" : command.argument](Session& session, Source&) {
    LightChoice& light = session.settings.light;
    light.table = path.empty() ? nullptr : std::make_shared<const Population>(path, read_text_file(path));
    light.population = path;
  }};
}

std::string population_text(const Session& session) {
  return session.settings.light.table ? session.settings.light.population : "auto";
}

Action set_absorber(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(absorber).set({});
  return {[typed = on_one_line(command.argument)](Session& session, Source& source) {
    const auto [families, text] = split_families(typed);
    const Facts facts = source.facts(session.settings);
    session.settings.absorber = {typed, families, vocabulary_of(session.settings, facts).checked_quantity(text)};
  }};
}

std::string absorber_text(const Session& session) {
  return session.settings.absorber.text.empty() ? "off" : session.settings.absorber.text;
}

bool is_drawable(const Settings& settings, const Facts& facts) {
  try {
    const Hush hush;
    check_drawable(settings, facts);
    return true;
  } catch (const Error& error) {
    if (error.fault() != Fault::usage) throw;
    return false;
  }
}

// Takes away as little as makes the settings drawable. If nothing does, they stay, and the frame tells why.
void give_way(Settings& settings, const Facts& facts, const std::string& command) {
  if (is_drawable(settings, facts)) return;
  Settings unitless = settings, clear = settings, unlit = settings;
  unitless.style.map_unit.clear();
  unitless.style.range.reset();
  clear.absorber = {};
  clear.light.dust = 0;
  switch_off_light(unlit);
  Settings plain = unlit;
  plain.absorber = {};
  for (const auto& [tried, lost] : {std::pair{&unitless, "map-unit"},
                                    {&clear, has_dust(settings) ? "dust" : "absorb"},
                                    {&unlit, "light"},
                                    {&plain, "light with its absorber"}}) {
    if (!is_drawable(*tried, facts)) continue;
    note("{} is switched off, since it does not go with '{}'", lost, command);
    settings = *tried;
    return;
  }
}

std::vector<Option> in_section(std::vector<Option> all) {
  for (Option& option : all) option.section = "Light and dust";
  return all;
}

}  // namespace

std::vector<Option> before_light(std::vector<Option> rows) {
  for (Option& row : rows) {
    row.parse = [parse = std::move(row.parse)](const Command& command) {
      Action action = parse(command);
      if (!is_live(command.caller) || !action.change) return action;
      action.change = [change = std::move(action.change), text = command.text()](Session& session, Source& source) {
        Settings& settings = session.settings;
        const std::string unit = settings.style.map_unit;
        change(session, source);
        // A wrong unit is a slip, and no wish for another map.
        if ((has_light(settings) || has_absorber(settings)) && settings.style.map_unit == unit)
          give_way(settings, source.facts(settings), text);
      };
      return action;
    };
  }
  return rows;
}

std::vector<Option> population() {
  return in_section({setting({"population", "FILE", "A table of your own for the stars' magnitudes by age and metals",
                              of_view | reads, "auto"},
                             Argument::text, population_text, set_population)});
}

std::vector<Option> light() {
  return in_section({
      setting({"light", "BANDS", "Starlight in one band, or in colour from three: V or I,V,B, of U B V R I J H K",
               of_view, "off"},
              Argument::text, light_text, set_light,
              {"off", "I,V,B", "R,V,B", "V,B,U", "K,I,B", "K,H,J", "U", "B", "V", "R", "I", "J", "H", "K"})
          .with(&Option::shortcuts, {{"starlight", "I,V,B"}}),
      setting({"dust", "[FACTOR]", "The cold gas dims and reddens the light, by its metals; a factor scales it",
               of_view | optional, "off"},
              Argument::text, dust_text, set_dust, {"off", "0.3", "1", "3"})
          .with(&Option::shortcuts, {{"dust", "1"}}),
      setting({"absorb", "[FAMILY:]EXPR", "Each particle dims what lies behind it by this area, such as mass*5cm^2/g",
               of_view, "off"},
              Argument::text, absorber_text, set_absorber),
      count({"depth-planes", "N", "How many steps of depth absorption is worked out in", of_view, "auto"},
            HUBBLE_SETTING(depth_planes), 1, DepthPlanes::most),
  });
}

}  // namespace hubble::rows
