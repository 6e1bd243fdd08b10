// Commands that start from the present state, as keys do. A recorded script holds their effects.
#include <algorithm>

#include "core/text.hpp"
#include "viewer/draw.hpp"
#include "viewer/options/rows.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr size_t most_named_views = 100;

Action moving(std::function<void(Viewpoint&, const View&)> move) {
  return {[move = std::move(move)](Viewer& viewer) { move(viewer.settings().camera, viewer.view()); }};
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
  return {[distance = widths(c.argument)](Viewer& viewer) {
    const View view = viewer.view();
    Viewpoint& camera = viewer.settings().camera;
    if (camera.perspective == 0) {
      // A tiled slab is one period deep, so an eye within half of that is among the particles.
      viewer.settings().tile = is_periodic(view.period);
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
    camera.depth = std::max(std::min(camera.depth, whole) * factor, least_width);
    if (camera.depth >= whole) camera.depth = infinity;
  });
}

// The mask starts at, and ends below, the density of the thinnest hundredth of the picture.
double lowest_mask(Viewer& viewer) {
  const Interlude interlude(viewer.settings());
  Settings& settings = viewer.settings();
  settings.mode = Mode::nearest;
  settings.size = {128, 128};
  settings.style = {};
  settings.quantity.clear();
  settings.mask.reset();
  const MapSample sample = shoot(viewer).frame.layers[0].sample;
  return sample.sorted.empty() ? 0 : sample.percentile(1);
}

Action raise_mask(const Command& c) {
  return {.work = [factor = arguments::positive(c.argument)](Viewer& viewer) {
    viewer.view();
    const double lowest = lowest_mask(viewer), level = viewer.settings().mask.value_or(lowest) * factor;
    viewer.settings().mask = level > lowest && std::isfinite(level) ? std::optional(level) : std::nullopt;
  }};
}

Parser cycling(int by) {
  return [by](const Command& c) {
    const Option* option = find_option(lower(c.argument));
    if (option == nullptr || !option->get || !option->permits(c.caller) || option->has(repeats)) {
      throw usage_error("'{}' is not an option with a list of values, such as mode, colormap or sobel", c.argument);
    }
    return Action{[=, caller = c.caller](Viewer& viewer) {
      std::vector<std::string> choices = choices_of(*option, viewer);
      if (option->argument == Argument::toggle) choices = {"off", "on"};
      if (choices.empty()) throw usage_error("{} has no list of values", option->name);
      const std::string now = option->name == "colormap" ? viewer.colormap() : option->get(viewer.settled());
      const auto found = std::ranges::find(choices, now == "auto" ? choices.front() : now);
      const auto next =
          found == choices.end() ? 0 : (found - choices.begin() + by + std::ssize(choices)) % std::ssize(choices);
      const Action action = compile({option->name, choices[next], caller}).action;
      if (action.change) action.change(viewer);
    }};
  };
}

void undo(Viewer& viewer) {
  Settings& settings = viewer.settings();
  if (settings.undo.empty()) return;
  settings.camera = settings.undo.back();
  settings.undo.pop_back();
}

void reset(Viewer& viewer) { viewer.settings().camera = viewer.settings().home; }

Action name_view(const Command& c) {
  const auto keep = [name = c.argument](Viewer& viewer) {
    auto& views = viewer.settings().named_views;
    if (views.size() == most_named_views && !views.contains(name)) {
      throw usage_error("at most {} views have names; use one again", most_named_views);
    }
    if (!viewer.is_rehearsing()) viewer.view();
    views[name] = viewer.settings().camera;
  };
  return {keep};
}

Action recall_view(const Command& c) {
  return {[name = c.argument](Viewer& viewer) {
    const auto found = viewer.settings().named_views.find(name);
    if (found == viewer.settings().named_views.end()) throw usage_error("no view is called '{}'; see name-view", name);
    viewer.settings().camera = found->second;
  }};
}

}  // namespace

std::vector<Option> moves() {
  return {
      command({"zoom", "FACTOR", "Magnifies", repeats | unrecorded}, zoom),
      command({"fly", "WIDTHS", "Flies forward, in perspective; without end in a periodic box", unrecorded}, fly),
      command({"steer", "AXIS,DEGREES", "As rotate, but about the eye in perspective", unrecorded}, steer),
      command({"slide", "WIDTHS", "Moves the slice or the slab toward the viewer, by a part of the width", unrecorded},
              slide),
      command({"thicken", "FACTOR", "Multiplies the slab's depth", unrecorded}, thicken),
      command({"raise-mask", "FACTOR", "Multiplies the mask's level", unrecorded}, raise_mask),
      command({"next", "OPTION", "Gives an option its next value", unrecorded}, cycling(1)),
      command({"previous", "OPTION", "Gives an option its previous value", unrecorded}, cycling(-1)),
      command({"undo", "", "Takes back the last change of the view", unrecorded},
              [](const Command&) { return Action{undo}; }),
      command({"reset", "", "Returns to the view at the start", unrecorded},
              [](const Command&) { return Action{reset}; }),
      command({"name-view", "NAME", "Remembers the view"}, name_view),
      command({"view", "NAME", "Returns to a view that was named", unrecorded}, recall_view),
  };
}

}  // namespace hubble::rows
