// What is summed along the line of sight, and the maps that have a third axis.
#include <array>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

// Far more than any memory holds, so that the error for too many can say how much they would need.
constexpr int most_planes = 100'000'000;

std::vector<std::string> assignments() { return {"ngp", "cic", "tsc", "sph"}; }  // In the order of LineShape.

// Two options that cannot hold together: a value for this one takes the other's away.
Option in_place_of(Option option, const char* other, void (*clear_other)(Settings&)) {
  option.parse = [parse = std::move(option.parse), off = option.off, clear_other](const Command& command) {
    Action action = parse(command);
    if (arguments::is_off(command.argument) || arguments::is_word(command.argument, off)) return action;
    action.change = [change = std::move(action.change), clear_other](Session& session, Source& source) {
      change(session, source);
      clear_other(session.settings);
    };
    return action;
  };
  option.disturbs = other;
  return option;
}

Action set_cube(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(cube).set({});
  // It is split from the right, since the quantity may have commas of its own.
  std::string quantity = on_one_line(command.argument);
  std::array<std::string, 3> ends;
  for (std::string& end : ends) {
    const size_t comma = quantity.rfind(',');
    if (comma == std::string::npos || comma == 0)
      throw usage_error("'{}' should be QUANTITY,LOW,HIGH,N, such as vlos,-300,300,64", command.argument);
    end = trim(std::string_view(quantity).substr(comma + 1));
    quantity.resize(comma);
  }
  const CubeChoice cube{quantity, ends[2], ends[1], static_cast<int>(arguments::count(ends[0], 1, most_planes))};
  return {[cube](Session& session, Source& source) {
    Settings& settings = session.settings;
    const Facts facts = source.facts(settings);
    settings.cube = cube;
    settings.cube.quantity = vocabulary_of(settings, facts).checked_quantity(trim(cube.quantity));
    if (settings.channel >= cube.channels) settings.channel.reset();
  }};
}

std::string cube_text(const Session& session) {
  const auto& [quantity, low, high, channels] = session.settings.cube;
  return quantity.empty() ? "off" : fmt::format("{},{},{},{}", quantity, low, high, channels);
}

Action set_channel(const Command& command) {
  const auto slot = HUBBLE_SETTING(channel);
  if (arguments::is_off(command.argument) || arguments::is_word(command.argument, "all")) return slot.set(std::nullopt);
  return slot.set(static_cast<int>(arguments::count(command.argument, 0, most_planes)));
}

Action set_grid(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(grid).set({});
  const std::vector<std::string_view> pieces = arguments::pieces(command.argument);
  if (pieces.empty() || pieces.size() > 2) throw usage_error("'{}' should be N or N,cic", command.argument);
  GridChoice grid{static_cast<int>(arguments::count(pieces[0], 1, most_planes))};
  if (pieces.size() == 2) grid.assignment = static_cast<LineShape>(arguments::choice(pieces[1], assignments()));
  return HUBBLE_SETTING(grid).set(grid);
}

std::string grid_text(const Session& session) {
  const auto [cells, assignment] = session.settings.grid;
  return cells == 0 ? "off" : fmt::format("{},{}", cells, assignments().at(static_cast<size_t>(assignment)));
}

}  // namespace

std::vector<Option> sums() {
  return {
      in_place_of(quantity({"sum", "EXPR", "Adds up this quantity instead of mass: SFR, or 1 to count", of_view, "off"},
                           HUBBLE_SETTING(sum)),
                  "integrate", [](Settings& settings) { settings.integrand.clear(); }),
      in_place_of(
          quantity({"integrate", "EXPR", "Integrates this along the line of sight, such as n_H", of_view, "off"},
                   HUBBLE_SETTING(integrand)),
          "sum", [](Settings& settings) { settings.sum.clear(); })
          .with(&Option::replaces, "sum"),
      choice({"statistic", "NAME", "mean or std: of the quantity along the line of sight", of_view},
             HUBBLE_SETTING(statistic), {"mean", "std"}),
      distance({"min-h", "LENGTH", "Draws smaller particles with this smoothing length", of_view, "off"},
               HUBBLE_SETTING(least_h), &HaloLengths::least_h),
      distance({"max-h", "LENGTH", "Draws larger particles with this smoothing length", of_view, "off"},
               HUBBLE_SETTING(most_h), &HaloLengths::most_h),
      in_place_of(
          setting({"cube", "Q,LOW,HIGH,N", "Saves .npy and .fits as N maps, for equal bins of Q", of_view, "off"},
                  Argument::text, cube_text, set_cube),
          "grid", [](Settings& settings) { settings.grid = {}; }),
      quantity(
          {"line-width", "EXPR", "Spreads particles over a cube's bins, as Gaussians of this sigma", of_view, "off"},
          HUBBLE_SETTING(line_width)),
      setting(
          {"channel", "K", "The cube's bin that pictures show, from 0", of_view, "all"}, Argument::count,
          [](const Session& s) { return s.settings.channel ? std::to_string(*s.settings.channel) : "all"; },
          set_channel),
      in_place_of(
          setting({"grid", "N[,ngp|cic|tsc|sph]", "Saves .npy and .fits as the density in N^3 cells", of_view, "off"},
                  Argument::text, grid_text, set_grid),
          "cube", [](Settings& settings) { settings.cube = {}; })
          .with(&Option::replaces, "cube"),
  };
}

}  // namespace hubble::rows
