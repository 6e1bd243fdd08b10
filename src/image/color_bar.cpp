#include "image/color_bar.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "image/typeset.hpp"

namespace hubble {
namespace {

// It is coloured as maps are, from two maps of its own levels.
Picture shaded_key(const ColorBar& bar, Direction direction) {
  constexpr int shades = 64;
  const bool is_level = direction == Direction::horizontal;
  const Size size = is_level ? Size{Colormap::entries, shades} : Size{shades, Colormap::entries};
  Map across{size, {}, true}, up{size, {}, true};
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      across.values.push_back(static_cast<float>(column / (size.width - 1.0)));
      up.values.push_back(static_cast<float>(row / (size.height - 1.0)));
    }
  }
  const Stretch levels{Scale::linear, {0, 1}, {}};
  Picture key;
  colorize(std::array{ColoredMap{is_level ? &across : &up, {levels, bar.coloring.colormap}},
                      ColoredMap{is_level ? &up : &across, {.stretch = levels, .shades = true}}},
           key, {bar.shade->background});
  return key;
}

}  // namespace

ColorBar as_shown(ColorBar bar) {
  if (!bar.coloring.sobel) return bar;
  bar.coloring.stretch = {Scale::linear, {0, 1}, {}};
  bar.factor = 1;
  bar.magnitudes.reset();
  bar.label = "edges of " + bar.label.substr(0, bar.label.find(" ["));
  return bar;
}

std::vector<Tick> ticks_of(const ColorBar& bar, double ems, Direction direction) {
  const Stretch& stretch = bar.coloring.stretch;
  return bar.magnitudes ? choose_ticks(stretch, ems, direction, *bar.magnitudes)
                        : choose_ticks(stretch, ems, direction, bar.factor);
}

void draw_gradient(Painter& painter, Rect area, const ColorBar& bar, Direction direction) {
  if (bar.shade) return painter.picture(area, shaded_key(bar, direction));
  const Colormap& colormap = bar.coloring.colormap;
  Picture gradient{{Colormap::entries, 1}, {colormap.colors.begin(), colormap.colors.end()}};
  if (direction == Direction::vertical) {
    gradient.size = {1, Colormap::entries};
    std::ranges::reverse(gradient.pixels);
  }
  painter.picture(area, gradient);
}

void draw_shade_ticks(Painter& painter, Rect area, const ShadeAxis& shade, Direction direction, const Type& type,
                      double hair) {
  const double em = type.size;
  const bool is_beside = direction == Direction::horizontal;
  // This axis is short, so its numbers stand closer than those of others.
  const double ems = is_beside ? 1.8 * area.height / em : 1.15 * area.width / em;
  for (const Tick& tick :
       choose_ticks(shade.stretch, ems, is_beside ? Direction::vertical : Direction::horizontal, shade.factor)) {
    if (tick.label.empty()) continue;
    const double length = std::round(0.3 * em), x = area.left + tick.level * area.width;
    const double y = area.bottom() - tick.level * area.height;
    if (is_beside) {
      painter.fill({area.left - hair - length, y - hair / 2, length, hair}, type.ink.color);
      const double baseline = std::clamp(y + capital_height * em / 2, area.top + 0.8 * em, area.bottom());
      draw_text(painter, {area.left - 0.55 * em, baseline}, tick.label, type, Align::end);
    } else {
      painter.fill({x - hair / 2, area.bottom() + hair, hair, length}, type.ink.color);
      const double middle = std::max(x, area.left + text_width(tick.label, em) / 2);
      draw_text(painter, {middle, area.bottom() + 1.45 * em}, tick.label, type, Align::middle);
    }
  }
}

void draw_frame(Painter& painter, Rect area, double thickness, Color color) {
  const double left = area.left - thickness, width = area.width + 2 * thickness;
  for (const double top : {area.top - thickness, area.bottom()}) painter.fill({left, top, width, thickness}, color);
  for (const double side : {left, area.right()}) painter.fill({side, area.top, thickness, area.height}, color);
}

std::string with_unit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : name + " [" + unit + "]";
}

}  // namespace hubble
