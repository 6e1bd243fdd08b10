#include "session/stacks.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "render/aligned_box.hpp"
#include "render/one_period.hpp"
#include "render/projector.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr int most_planes = 1 << 16;

// A cube's quantity, and what is measured in its unit. A bare number is in the units shown, as in `range`.
class Channels {
 public:
  Channels(const Settings& settings, const Facts& facts)
      : settings_(settings),
        facts_(facts),
        quantity_(resolve_quantity(settings.cube.quantity, settings, facts)),
        unit_(conversion(facts.units, quantity_.dimension, settings.style.units)) {}

  Stack stack() const {
    const CubeChoice& cube = settings_.cube;
    Stack stack{
        .sheets = cube.channels, .quantity = quantity_.served, .low = limit(cube.low), .high = limit(cube.high)};
    if (!(stack.low < stack.high)) throw usage_error("the cube's limits, {} and {}, should rise", cube.low, cube.high);
    if (stack.high - stack.low < 0x1p-21 * cube.channels * std::max(std::abs(stack.low), std::abs(stack.high))) {
      throw usage_error("the cube's channels are finer than single precision; subtract {} from its quantity", cube.low);
    }
    if (!settings_.line_width.empty()) {
      stack.shape = LineShape::gaussian;
      stack.blur = measured(settings_.line_width).served;
      stack.blur_factor = factor_of(settings_.line_width);
    }
    if (settings_.channel && *settings_.channel >= cube.channels) {
      throw usage_error("there is no channel {}: the cube's go from 0 to {}", *settings_.channel, cube.channels - 1);
    }
    if (settings_.keeps_planes) return stack;
    stack.sheets = 1;
    if (settings_.channel) {
      const double step = (stack.high - stack.low) / cube.channels;
      stack.high = stack.low + step * (*settings_.channel + 1);
      stack.low += step * *settings_.channel;
    }
    return stack;
  }

  CubeAxis axis() const {
    const Stack drawn = stack();
    return {quantity_.spoken, quantity_.dimension, unit_, drawn.low * unit_.factor, drawn.high * unit_.factor};
  }

 private:
  ResolvedQuantity measured(const std::string& text) const {
    return vocabulary_of(settings_, facts_).quantity_in(text, quantity_.dimension);
  }
  double factor_of(const std::string& text) const { return parse_number(text) ? 1 / unit_.factor : 1; }

  double limit(const std::string& text) const {
    const std::optional<double> value = measured(text).constant;
    if (!value || !std::isfinite(*value))
      throw usage_error("the cube's limit '{}' is not a number, or one with a unit such as 200km/s", text);
    return *value * factor_of(text);
  }

  const Settings& settings_;
  const Facts& facts_;
  ResolvedQuantity quantity_;
  Conversion unit_;
};

// A cube belongs to the picture beside a phase diagram, and not to the diagram.
bool has_cube(const Settings& settings) { return !settings.cube.quantity.empty() && !settings.phase.axes; }

// Someone who asks for about a period means the whole box, and would take the grid to hold all of its mass.
void warn_unless_it_wraps(const View& view) {
  constexpr double nearly = 0.9;
  const double period = largest(view.period);
  if (!is_periodic(view.period) || view.tiled() || view.width < nearly * period) return;
  std::string cause;
  if (!is_one_period(period, view.period)) {
    cause = "the periodic box is no cube; give tile to fill the grid with its copies";
  } else if (!is_one_period(view.width, view.period)) {
    cause = fmt::format("it is {:.7g} periods wide; give width {} for the whole box, or tile for its copies",
                        view.width / period, period);
  } else if (!AlignedBox::seen_in(view, view.camera())) {
    cause = "it is turned against the periodic box; give look z for the whole box, or tile for its copies";
  }
  if (!cause.empty()) warn("the grid does not wrap, and its mean is not the box's, because {}", cause);
}

}  // namespace

int planes_of(const Settings& settings) { return has_cube(settings) ? settings.cube.channels : settings.grid.cells; }

void add_stack(Layer& layer, const Settings& settings, const Facts& facts) {
  if (has_cube(settings)) {
    layer.stack = Channels(settings, facts).stack();
  } else if (settings.grid.cells > 0 && settings.keeps_planes) {
    layer.stack = {.sheets = settings.grid.cells, .shape = settings.grid.assignment};
    layer.mode = settings.grid.assignment == LineShape::sph ? Mode::project : Mode::los;
  }
}

View view_of_grid(View view, const Settings& settings) {
  const int cells = settings.grid.cells;
  if (cells == 0 || settings.phase.axes) return view;
  if (!settings.keeps_planes) {
    view.depth = std::min(view.depth, view.width);
    return view;
  }
  view.size = {cells, cells};
  view.perspective = 0;
  warn_unless_it_wraps(view);
  // A tiling has a slab, which must also hold the particles that reach into the grid from beyond its faces.
  if (view.tiled() && std::isinf(view.depth)) view.depth = view.width + 3 * view.pixel() + largest(view.period);
  return view;
}

std::optional<CubeAxis> cube_axis_of(const Settings& settings, const Facts& facts) {
  return has_cube(settings) ? std::optional(Channels(settings, facts).axis()) : std::nullopt;
}

void check_room_for_planes(const Settings& settings, int ranks_on_node, int copies) {
  const int planes = planes_of(settings);
  if (planes == 0) return;
  const Size size = has_cube(settings) ? settings.size : Size{planes, planes};
  const double cells = static_cast<double>(size.area()) * planes;
  const int sums = settings.quantity.empty() ? 1 : settings.statistic == Statistic::mean ? 2 : spread_recipe.planes;
  constexpr double most_sorted_floats = 8;  // Of a particle that waits to be drawn.
  const auto sorted = static_cast<double>(particles_a_round(static_cast<size_t>(std::min(cells, 0x1p62))));
  const double bytes = sizeof(float) * (ranks_on_node * (sums * cells + most_sorted_floats * sorted) + copies * cells);
  if (const auto free = static_cast<double>(available_memory()); bytes > free) {
    throw environment_error("a {} of {}x{}x{} needs {} of memory, and {} is free; choose fewer {}{}",
                            has_cube(settings) ? "cube" : "grid", planes, size.height, size.width, format_bytes(bytes),
                            format_bytes(free), has_cube(settings) ? "channels or a smaller size" : "cells",
                            ranks_on_node > 1 ? ", or fewer ranks a node, since each holds all of it" : "");
  }
  if (planes > most_planes) throw usage_error("a cube can have {} channels, not {}", most_planes, planes);
}

}  // namespace hubble
