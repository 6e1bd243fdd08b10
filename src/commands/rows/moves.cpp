// Commands that start from the present state, as keys do. A recorded script holds their effects.
#include <algorithm>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "jobs/draw.hpp"
#include "jobs/phase.hpp"
#include "session/framing.hpp"
#include "session/shown.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr size_t most_named_views = 100;

Action moving(std::function<void(Viewpoint&, const View&)> move) {
  return {[move = std::move(move)](Session& session, Source& source) {
    move(session.settings.camera, choose_view(session.settings, source));
  }};
}

double widths(std::string_view text) {
  const double value = arguments::number(text);
  if (std::abs(value) > 1e6) throw usage_error("'{}' should be at most a million widths", text);
  return value;
}

Action zoom(const Command& c) {
  return moving([factor = arguments::positive(c.argument)](Viewpoint& camera, const View&) { camera.zoom(factor); });
}

Action steer(const Command& c) {
  return moving(
      [turn = arguments::turn(c.argument)](Viewpoint& camera, const View&) { camera.steer(turn.axis, turn.degrees); });
}

Action fly(const Command& c) {
  return {[distance = widths(c.argument)](Session& session, Source& source) {
    const View view = choose_view(session.settings, source);
    Viewpoint& camera = session.settings.camera;
    if (camera.perspective == 0) {
      // A tiled slab is one period deep, so an eye within half of that is among the particles.
      session.settings.tile = is_periodic(view.period);
      if (is_periodic(view.period)) camera.width = std::min(view.width, largest(view.period) / 2);
      camera.perspective = *camera.width;
    }
    camera.shift({0, 0, -distance * *camera.width});
  }};
}

Action slide(const Command& c) {
  return moving([by = widths(c.argument)](Viewpoint& camera, const View& view) { camera.z_shift += by * view.width; });
}

Action thicken(const Command& c) {
  return moving([factor = arguments::positive(c.argument)](Viewpoint& camera, const View& view) {
    const double whole = 2 * view.width;
    camera.depth = std::max(std::min(camera.depth, whole) * factor, std::min(least_width, 1e-6 * whole));
    if (camera.depth >= whole) camera.depth = infinity;
  });
}

// The mask starts at, and ends below, the density of the thinnest hundredth of the picture.
double lowest_mask(const Master& master, Settings settings) {
  settings.mode = Mode::nearest;
  settings.size = {128, 128};
  settings.style = {};
  settings.quantity.clear();
  settings.cube = {};
  settings.mask.reset();
  const MapSample sample = shoot(master, picture_of(std::move(settings))).frame.layers[0].sample;
  return sample.sorted.empty() ? 0 : sample.percentile(1);
}

Action raise_mask(const Command& c) {
  return quietly([factor = arguments::positive(c.argument)](Settings& settings, const Master& master) {
    choose_view(settings, master.source);
    const double lowest = lowest_mask(master, settings), level = settings.mask.value_or(lowest) * factor;
    settings.mask = level > lowest && std::isfinite(level) ? std::optional(level) : std::nullopt;
  });
}

Parser cycling(const OptionTable& table, int by) {
  return [&table, by](const Command& c) {
    const Option* option = table.find(lower(c.argument));
    if (option == nullptr || !option->get || !option->permits(c.caller) || option->has(repeats)) {
      throw usage_error("'{}' is not an option with a list of values, such as mode, colormap or sobel", c.argument);
    }
    return Action{[&table, by, option, caller = c.caller](Session& session, Source& source) {
      const Facts facts = source.facts(session.settings);
      std::vector<std::string> choices = option->choices_for(session, facts.info());
      if (option->argument == Argument::toggle) choices = {"off", "on"};
      if (choices.empty()) throw usage_error("{} has no list of values", option->name);
      choose_view(session.settings, source);
      const std::string now = option->in_effect({with_mode(session.settings, facts.info()), {}, session.controls});
      const auto found = std::ranges::find(choices, now == "auto" ? choices.front() : now);
      const auto next =
          found == choices.end() ? 0 : (found - choices.begin() + by + std::ssize(choices)) % std::ssize(choices);
      const Action action = table.compile({option->name, choices[next], caller}).action;
      if (action.change) action.change(session, source);
    }};
  };
}

void undo(Session& session, Source& /*source*/) {
  std::vector<Viewpoint>& undos = session.history.undo;
  if (undos.empty()) return;
  session.settings.camera = undos.back();
  undos.pop_back();
}

void reset(Session& session, Source& /*source*/) { session.settings.camera = session.history.home; }

Action name_view(const Command& c) {
  return {[name = c.argument](Session& session, Source& source) {
    auto& views = session.history.named_views;
    if (views.size() == most_named_views && !views.contains(name)) {
      throw usage_error("at most {} views have names; use one again", most_named_views);
    }
    choose_view(session.settings, source);
    views[name] = session.settings.camera;
  }};
}

Action recall_view(const Command& c) {
  return {[name = c.argument](Session& session, Source&) {
    const auto found = session.history.named_views.find(name);
    if (found == session.history.named_views.end()) throw usage_error("no view is called '{}'; see name-view", name);
    session.settings.camera = found->second;
  }};
}

std::vector<std::string> view_names(const Session& session, const SnapshotInfo& /*info*/) {
  std::vector<std::string> names;
  names.reserve(session.history.named_views.size());
  for (const auto& [name, camera] : session.history.named_views) names.push_back(name);
  return names;
}

// A command that keys or gestures send.
Option keyed(Row row, Parser parse) { return command(row, std::move(parse)).shown_as(Control::elsewhere); }

}  // namespace

std::vector<Option> moves(const OptionTable& table) {
  return {
      keyed({"zoom", "FACTOR", "Magnifies", repeats | unrecorded}, zoom),
      keyed({"fly", "WIDTHS", "Flies forward, in perspective; without end in a periodic box", unrecorded}, fly),
      keyed({"steer", "AXIS,DEGREES", "As rotate, but about the eye in perspective", unrecorded}, steer),
      keyed({"slide", "WIDTHS", "Moves the slice or the slab toward the viewer, by a part of the width", unrecorded},
            slide),
      keyed({"thicken", "FACTOR", "Multiplies the slab's depth", unrecorded}, thicken),
      keyed({"raise-mask", "FACTOR", "Multiplies the density below which mask hides particles", unrecorded},
            raise_mask),
      keyed({"next", "OPTION", "Gives an option its next value", unrecorded}, cycling(table, 1)),
      keyed({"previous", "OPTION", "Gives an option its previous value", unrecorded}, cycling(table, -1)),
      keyed({"undo", "", "Takes back the last change of the view", unrecorded},
            [](const Command&) { return Action{undo}; })
          .with(&Option::shortcuts, {{"undo"}}),
      keyed({"reset", "", "Returns to the view at the start", unrecorded}, [](const Command&) { return Action{reset}; })
          .with(&Option::shortcuts, {{"reset"}}),
      command({"name-view", "NAME", "Remembers the view"}, name_view),
      command({"view", "NAME", "Returns to a view that was named", unrecorded}, recall_view)
          .with(&Option::offers, view_names),
  };
}

}  // namespace hubble::rows
