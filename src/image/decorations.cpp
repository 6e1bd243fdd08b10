#include "image/decorations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "image/typeset.hpp"

namespace hubble {
namespace {

constexpr Size smallest_picture{160, 96};

bool is_end_on(Vec3 direction) { return std::hypot(direction.x, direction.y) < 0.1; }

double type_size_for(Size size) {
  return std::max(10.0, std::round(std::min({std::sqrt(size.area()) / 52, size.width / 32.0, size.height / 24.0})));
}

// Draws the parts. All lengths follow the type's size, and straight edges lie on whole pixels.
class Decorator {
 public:
  Decorator(Painter& painter, Size size, const Decorations& decorations)
      : painter_(painter),
        size_(size),
        em_(decorations.type_size > 0 ? decorations.type_size : type_size_for(size)),
        margin_(std::round(1.2 * em_)),
        hair_(std::max(1.0, std::round(em_ / 16))),
        type_{em_, ink_over(decorations.on_light)} {}

  void outline(const Outline& outline) { painter_.stroke(outline.path, hair_, {outline.color}); }

  // The key stands below the caption, and leaves room for the triad.
  OverlayPlace place_of_overlays(bool has_caption) const {
    return {{0, 0, 1.0 * size_.width, 1.0 * size_.height},
            type_,
            {margin_, margin_ + (has_caption ? 2.5 : 0.8) * em_},
            margin_ + 5 * em_};
  }

  void caption(const std::string& text) {
    const Type type{1.15 * em_, type_.ink};
    draw_text(painter_, {margin_, margin_ + capital_height * type.size}, text, type, Align::start,
              size_.width - 2 * margin_ - 6 * em_);
  }

  void corner_label(const std::string& text) {
    draw_text(painter_, {0.4 * em_, 1.2 * em_}, text, type_, Align::start, size_.width - 0.8 * em_);
  }

  void remark(const std::string& text) {
    draw_text(painter_, {size_.width - margin_, margin_ + capital_height * 1.15 * em_}, text, {0.9 * em_, type_.ink},
              Align::end, size_.width / 2.0 - margin_);
  }

  void color_bars(const std::vector<ColorBar>& bars) {
    if (bars.size() == 1 && bars[0].shade) return color_key(as_shown(bars[0]));
    const double length = bar_length(), thickness = std::round(0.6 * em_);
    const double top = size_.height - margin_ - std::round(1.35 * em_) - thickness;
    const double left = size_.width - margin_ - length, pitch = std::round(3.9 * em_);
    const int count = std::min<int>(bars.size(), std::ceil((top - 4 * em_) / pitch));
    if (count <= 0) return;
    veil({left - margin_, top - (count - 1) * pitch - std::round(2 * em_)});
    for (int i = 0; i < count; ++i) {
      const ColorBar bar = as_shown(bars.rbegin()[i]);
      const Rect area{left, top - i * pitch, length, thickness};
      color_bar(bar, area, area.top - 0.55 * em_);
    }
  }

  void scale_bar(double width, const std::string& unit) {
    const double length = round_below(width * std::min(0.25, 14 * em_ / size_.width));
    const double pixels = length / width * size_.width, thickness = 2 * hair_;
    const double y = size_.height - margin_ - thickness;
    painter_.fill({margin_ - hair_, y - hair_, pixels + 2 * hair_, thickness + 2 * hair_}, type_.ink.halo);
    painter_.fill({margin_, y, pixels, thickness}, type_.ink.color);
    const std::string label = format_number(length) + (unit.empty() ? "" : " " + unit);
    const double room = 0.48 * size_.width - 2.5 * margin_;
    const double left = margin_ + std::max(0.0, (pixels - text_width(label, em_)) / 2);
    draw_text(painter_, {left, y - 0.5 * em_}, label, type_, Align::start, room);
  }

  void triad(Quat rotation) {
    const double arm = 1.7 * em_, label_gap = 0.65 * em_;
    const Point origin{size_.width - margin_ - arm - label_gap, margin_ + arm + label_gap};
    const std::array<Vec3, 3> directions{rotation * Vec3{1, 0, 0}, rotation * Vec3{0, 1, 0}, rotation * Vec3{0, 0, 1}};
    std::array<int, 3> far_to_near{0, 1, 2};
    std::ranges::sort(far_to_near, {}, [&](int axis) { return std::pair(directions[axis].z, axis); });
    std::array<Point, 3> tips, labels;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 direction = directions[axis];
      tips[axis] = {origin.x + arm * direction.x, origin.y - arm * direction.y};
      // An axis that is seen end-on is named on the side that the other two leave free.
      const Vec3 side = is_end_on(direction)
                            ? -glm::normalize(directions[(axis + 1) % 3] + directions[(axis + 2) % 3]) * 1.2
                            : direction / std::hypot(direction.x, direction.y);
      labels[axis] = {tips[axis].x + label_gap * side.x, tips[axis].y - label_gap * side.y};
    }
    for (int axis = 0; axis < 3; ++axis) {
      const int other = (axis + 1) % 3;
      const Vec3 a = directions[axis], b = directions[other];
      // Two axes can point the same way on the screen, as those of a tilted disc do. Their names then step aside.
      const double lengths = std::hypot(a.x, a.y) * std::hypot(b.x, b.y), sine = (a.x * b.y - a.y * b.x) / lengths;
      if (is_end_on(a) || is_end_on(b) || a.x * b.x + a.y * b.y < 0 || std::abs(sine) > 0.5) continue;
      const double step = std::copysign(0.55 * em_, sine) * (1 - 2 * std::abs(sine)) / std::hypot(a.x, a.y);
      labels[axis] = {labels[axis].x + step * a.y, labels[axis].y + step * a.x};
      labels[other] = {labels[other].x - step * a.y, labels[other].y - step * a.x};
    }
    for (const int axis : far_to_near) {
      const Ink ink{axis_color(axis), type_.ink.halo};
      painter_.stroke(std::array{origin, tips[axis]}, (is_end_on(directions[axis]) ? 0.3 : 0.11) * em_, ink);
      draw_text(painter_, {labels[axis].x, labels[axis].y + 0.25 * em_}, std::string(1, "xyz"[axis]), {0.9 * em_, ink},
                Align::middle);
    }
  }

 private:
  double bar_length() const { return std::round(std::min(21 * em_, 0.52 * size_.width)); }
  Type numbers() const { return {std::max(10.0, 0.9 * em_), type_.ink}; }

  // It keeps the numbers legible over a busy map, and cannot be seen over an empty one.
  void veil(Point corner) {
    Color color = type_.ink.halo;
    color.alpha = 105;
    painter_.fill({corner.x, corner.y, size_.width - corner.x, size_.height - corner.y}, color);
  }

  // The shade is named above its numbers, and the colours below theirs.
  void color_key(const ColorBar& bar) {
    const double left = size_.width - margin_ - bar_length(), indent = std::round(2.6 * em_);
    const double height = std::round(std::min(key_ems * em_, 0.2 * size_.height));
    const Rect area{left + indent, size_.height - margin_ - std::round(2.5 * em_) - height, bar_length() - indent,
                    height};
    veil({left - margin_, area.top - std::round(2.1 * em_)});
    color_bar(bar, area, area.bottom() + 2.75 * em_);
    draw_shade_ticks(painter_, area, *bar.shade, Direction::horizontal, numbers(), hair_);
    draw_text(painter_, {left, area.top - 0.7 * em_}, with_unit(bar.shade->name, bar.shade->unit), type_, Align::start,
              bar_length() + margin_ / 2);
  }

  void color_bar(const ColorBar& bar, Rect area, double label_baseline) {
    Color rim = type_.ink.color;
    rim.alpha = 150;
    draw_gradient(painter_, area, bar, Direction::horizontal);
    draw_frame(painter_, area, hair_, rim);
    draw_text(painter_, {area.left + area.width / 2, label_baseline}, bar.label, type_, Align::middle,
              area.width + margin_);
    for (const Tick& tick : ticks_of(bar, area.width / numbers().size, Direction::horizontal)) {
      const double x = area.left + tick.level * area.width;
      const bool major = !tick.label.empty();
      painter_.fill({x - hair_ / 2, area.bottom() + hair_, hair_, std::round((major ? 0.28 : 0.14) * em_)},
                    major ? type_.ink.color : rim);
      const double rightmost = size_.width - 0.2 * em_ - text_width(tick.label, numbers().size) / 2;
      draw_text(painter_, {std::min(x, rightmost), area.bottom() + 1.4 * em_}, tick.label, numbers(), Align::middle);
    }
  }

  Color axis_color(int axis) const {
    constexpr Color on_dark[] = {{255, 140, 125}, {150, 225, 140}, {135, 190, 255}};
    constexpr Color on_light[] = {{190, 45, 35}, {30, 125, 45}, {30, 90, 195}};
    return type_.ink.color.is_light() ? on_dark[axis] : on_light[axis];
  }

  Painter& painter_;
  Size size_;
  double em_;
  double margin_;
  double hair_;  // The thinnest line.
  Type type_;
};

void draw_labels(Painter& painter, Size size, const Decorations& decorations) {
  Decorator decorator(painter, size, decorations);
  if (size.width < smallest_picture.width || size.height < smallest_picture.height) {
    const bool is_tile = decorations.type_size > 0;  // However small, it must be told from the others of its sheet.
    if (is_tile) decorator.corner_label(decorations.caption);
    return;
  }
  decorator.color_bars(decorations.bars);
  if (std::isnormal(decorations.width) && decorations.width > 0) {
    decorator.scale_bar(decorations.width, decorations.length_unit);
  }
  decorator.caption(decorations.caption);
  if (!decorations.remark.empty()) decorator.remark(decorations.remark);
  if (decorations.triad && size.height >= 2 * smallest_picture.height) decorator.triad(*decorations.triad);
}

}  // namespace

void draw_decorations(Painter& painter, Size size, const Decorations& decorations) {
  Decorator decorator(painter, size, decorations);
  for (const Outline& outline : decorations.outlines) decorator.outline(outline);
  const auto labels = [&](Painter& any) { draw_labels(any, size, decorations); };
  draw_overlays(painter, decorations.overlays, decorator.place_of_overlays(!decorations.caption.empty()), labels);
  labels(painter);
}

Ink ink_over(bool light) {
  return light ? Ink{{20, 20, 20}, {255, 255, 255, 170}} : Ink{{245, 245, 245}, {0, 0, 0, 115}};
}

bool is_light(const Coloring& coloring, const Map& map, Color background) {
  if (map.values.empty()) return background.is_light();
  if (coloring.sobel) return coloring.colormap.colors.front().is_light();
  // Decorations stand along the bottom and the top.
  constexpr int columns = 16;
  int light = 0;
  for (const int row : {map.size.height / 16, map.size.height * 15 / 16}) {
    for (int i = 0; i < columns; ++i) {
      const double value = map.value((2 * i + 1) * map.size.width / (2 * columns), row);
      const bool empty = map.empty_is_nan ? std::isnan(value) : value == 0;
      const Color color =
          coloring.colormap.colors[std::lround(coloring.stretch.level(value) * (Colormap::entries - 1))];
      light += (empty && shows_background(coloring, map) ? background : color).is_light() ? 1 : -1;
    }
  }
  return light > 0;
}

// By way of the overlay, so that text is rounded as it is in the window.
void decorate(Picture& picture, const Decorations& decorations) {
  if (decorations == Decorations{}) return;
  const Picture over = overlay(picture.size, decorations);
  const std::vector<Color> blank(picture.size.width, transparent);
  for (int row = 0; row < picture.size.height; ++row) {
    if (std::memcmp(&over.at(0, row), blank.data(), blank.size() * sizeof(Color)) == 0) continue;
    for (int column = 0; column < picture.size.width; ++column) {
      const Color top = over.at(column, row);
      if (top.alpha == 0) continue;
      Color& pixel = picture.at(column, row);
      const auto blend = [&](int own, int under) {
        return static_cast<uint8_t>(own + (under * (255 - top.alpha) + 127) / 255);
      };
      pixel = {blend(top.red, pixel.red), blend(top.green, pixel.green), blend(top.blue, pixel.blue),
               blend(top.alpha, pixel.alpha)};
    }
  }
}

Picture overlay(Size size, const Decorations& decorations) {
  Picture picture = Picture::filled(size, transparent);
  paint_over(picture, [&](Painter& painter) { draw_decorations(painter, size, decorations); });
  return picture;
}

Drawing decorated(Picture picture, Decorations decorations) {
  const Size size = picture.size;
  return {size, [size, picture = std::move(picture), decorations = std::move(decorations)](Painter& painter) {
            painter.picture({0, 0, 1.0 * size.width, 1.0 * size.height}, picture);
            draw_decorations(painter, size, decorations);
          }};
}

}  // namespace hubble
