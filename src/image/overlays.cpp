#include "image/overlays.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>

#include "image/typeset.hpp"

namespace hubble {
namespace {

using Line = std::vector<Point>;

double distance(Point a, Point b) { return std::hypot(b.x - a.x, b.y - a.y); }
Point between(Point a, Point b, double part) { return {std::lerp(a.x, b.x, part), std::lerp(a.y, b.y, part)}; }
Rect around(Point a, Point b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
}
Rect widened(Rect area, double by) {
  return {area.left - by, area.top - by, area.width + 2 * by, area.height + 2 * by};
}

double length_of(std::span<const Point> line) {
  double length = 0;
  for (size_t i = 1; i < line.size(); ++i) length += distance(line[i - 1], line[i]);
  return length;
}

bool holds(Rect area, Point point) {
  return point.x >= area.left && point.x <= area.right() && point.y >= area.top && point.y <= area.bottom();
}

// Adds the angles, from 0 to a full turn, at which a circle meets the lines that the area's edges lie on.
void add_crossings(const Circle& circle, Rect area, std::vector<double>& angles) {
  using std::numbers::pi;
  for (const double x : {area.left, area.right()}) {
    const double cosine = (x - circle.middle.x) / circle.radius;
    if (std::abs(cosine) < 1) angles.insert(angles.end(), {std::acos(cosine), 2 * pi - std::acos(cosine)});
  }
  for (const double y : {area.top, area.bottom()}) {
    const double sine = (y - circle.middle.y) / circle.radius;
    if (std::abs(sine) < 1)
      angles.insert(angles.end(), {pi - std::asin(sine), std::asin(sine) + (sine < 0 ? 2 * pi : 0)});
  }
}

// The parts of a circle that lie inside the map, and outside all the gaps.
std::vector<Arc> arcs_of(const Circle& circle, Rect map, std::span<const Rect> gaps) {
  std::vector<double> angles{0, 2 * std::numbers::pi};
  add_crossings(circle, map, angles);
  for (const Rect& gap : gaps) add_crossings(circle, gap, angles);
  std::ranges::sort(angles);
  std::vector<Arc> arcs;
  for (size_t i = 1; i < angles.size(); ++i) {
    const Arc arc{circle.middle, circle.radius, angles[i - 1], angles[i]};
    const Point half_way = arc.at((arc.from + arc.to) / 2);
    if (!holds(map, half_way) || std::ranges::any_of(gaps, [&](Rect gap) { return holds(gap, half_way); })) continue;
    if (!arcs.empty() && arcs.back().to == arc.from) {
      arcs.back().to = arc.to;
    } else {
      arcs.push_back(arc);
    }
  }
  return arcs;
}

// Notes where something is painted, and paints nothing.
class Footprints : public Painter {
 public:
  explicit Footprints(double margin) : margin_(margin) {}

  void fill(Rect area, Color) override { add(area); }
  void picture(Rect area, const Picture&) override { add(area); }
  void stroke(std::span<const Point> path, double, Ink) override {
    for (size_t i = 1; i < path.size(); ++i) add(around(path[i - 1], path[i]));
  }
  void glyphs(Point origin, std::string_view text, const Type& type) override {
    add({origin.x, origin.y - capital_height * type.size, text_width(text, type.size), capital_height * type.size});
  }

  void add(Rect area) { areas_.push_back(widened(area, margin_)); }
  // One rectangle takes the place of all that was noted from the `first` on, and of the gaps between those.
  void merge_from(size_t first) {
    for (; areas_.size() > first + 1; areas_.pop_back()) {
      Rect &a = areas_[first], &b = areas_.back();
      a = around({std::min(a.left, b.left), std::min(a.top, b.top)},
                 {std::max(a.right(), b.right()), std::max(a.bottom(), b.bottom())});
    }
  }
  size_t count() const { return areas_.size(); }

  std::vector<Rect> crossed_by(const Circle& circle) const {
    std::vector<Rect> crossed;
    std::ranges::copy_if(areas_, std::back_inserter(crossed), [&](Rect area) { return circle.crosses(area); });
    return crossed;
  }

  bool touch(Rect area) const {
    return std::ranges::any_of(areas_, [&](const Rect& own) {
      return own.left <= area.right() && area.left <= own.right() && own.top <= area.bottom() &&
             area.top <= own.bottom();
    });
  }

 private:
  double margin_;
  std::vector<Rect> areas_;
};

// Douglas and Peucker's method: appends the points after the first that keep the line within a tenth of a pixel.
void append_simplified(std::span<const Point> line, Line& kept) {
  const Point a = line.front(), b = line.back();
  const double chord = distance(a, b);
  const auto deviation = [&](Point p) {
    return chord > 0 ? std::abs((p.x - a.x) * (b.y - a.y) - (p.y - a.y) * (b.x - a.x)) / chord : distance(a, p);
  };
  const auto farthest = std::ranges::max_element(line, {}, deviation);
  if (deviation(*farthest) < 0.1) return kept.push_back(b);
  append_simplified({line.begin(), farthest + 1}, kept);
  append_simplified({farthest, line.end()}, kept);
}

class Artist {
 public:
  Artist(const Overlays& overlays, const OverlayPlace& place)
      : overlays_(overlays), place_(place), em_(place.type.size), width_(std::max(1.0, em_ / 13)), taken_(0.22 * em_) {
    arrow_ink_ = overlays.on_light ? Ink{{20, 20, 20}, {255, 255, 255, 175}} : Ink{{250, 250, 250}, {0, 0, 0, 125}};
    contour_ink_ = arrow_ink_;
    if (!overlays.arrows.empty()) contour_ink_.color = overlays.on_light ? Color{0, 70, 160} : Color{135, 225, 255};
    circle_ink_ = arrow_ink_;
    if (!overlays.contours.empty()) circle_ink_.color = overlays.on_light ? Color{0, 105, 50} : Color{165, 245, 175};
  }

  void draw(Painter& painter, const std::function<void(Painter&)>& labels) {
    labels(taken_);
    const size_t first_of_key = taken_.count();
    key(taken_);
    taken_.merge_from(first_of_key);
    const Footprints texts = taken_;
    draw_circles(painter);
    std::vector<std::pair<Point, std::string>> numbers;
    Type type{std::max(10.0, 0.85 * em_), contour_ink_};
    type.ink.halo.alpha = 210;
    for (const Contour& contour : overlays_.contours) {
      const std::optional<Rect> area = place_for_number(contour, text_width(contour.label, type.size), type.size);
      if (!area) continue;
      taken_.add({area->left - type.size / 5, area->top, area->width + 0.4 * type.size, area->height});
      numbers.emplace_back(Point{area->left, area->bottom()}, contour.label);
    }
    for (const Contour& contour : overlays_.contours) {
      for (const Line& line : contour.lines) contour_line(painter, line, contour.level < 0);
    }
    for (const Arrow& one : overlays_.arrows) {
      const Point tail = on_page(one.tail), tip = on_page(one.tip);
      // An arrow that stood close to the key's own could be taken for it.
      const Rect area = around(tail, tip);
      if (is_free(area) && !texts.touch(widened(area, 0.5 * em_))) arrow(painter, tail, tip);
    }
    for (const auto& [origin, text] : numbers) draw_text(painter, origin, text, type);
    key(painter);
  }

 private:
  Point on_page(Point point) const { return {place_.map.left + point.x, place_.map.top + point.y}; }

  bool is_free(Rect area) const {
    const Rect& map = place_.map;
    return area.left >= map.left && area.right() <= map.right() && area.top >= map.top &&
           area.bottom() <= map.bottom() && !taken_.touch(area);
  }

  // Their labels are placed first, so that all lines can keep clear of them.
  void draw_circles(Painter& painter) {
    Type type{std::max(10.0, 0.8 * em_), circle_ink_};
    type.ink.halo.alpha = 210;
    std::vector<std::pair<Point, const Circle*>> labels;
    for (const Circle& circle : overlays_.circles) {
      const std::optional<Rect> area = circle.label.empty() ? std::nullopt : place_for_label(circle, type.size);
      if (!area) continue;
      taken_.add(*area);
      labels.emplace_back(Point{area->left, area->bottom()}, &circle);
    }
    const double width = std::max(1.0, em_ / 16);
    const Rect map = widened(place_.map, -width / 2);
    for (const Circle& circle : overlays_.circles) {
      const Circle placed{on_page(circle.middle), circle.radius};
      for (const Arc& arc : arcs_of(placed, map, taken_.crossed_by(placed))) painter.arc(arc, width, circle_ink_);
    }
    for (const auto& [origin, circle] : labels) draw_text(painter, origin, circle->label, type);
  }

  // Just outside its circle, at the upper right if it can. Beside another circle it could be taken for that one's, so
  // it keeps clear of them all, and only the first few settle for less.
  std::optional<Rect> place_for_label(const Circle& circle, double size) const {
    constexpr std::array hours{1.5,  10.5, 4.5,  7.5,  12.0, 3.0,  9.0,  6.0,
                               0.75, 2.25, 3.75, 5.25, 6.75, 8.25, 9.75, 11.25};
    constexpr ptrdiff_t insistent = 20;
    const double width = text_width(circle.label, size), height = capital_height * size, gap = 0.42 * size;
    std::optional<Rect> fallback;
    for (const double hour : hours) {
      const Point out{std::sin(hour * std::numbers::pi / 6), -std::cos(hour * std::numbers::pi / 6)};
      const auto side = [](double part) { return std::abs(part) < 0.01 ? 0.5 : part > 0 ? 0.0 : 1.0; };
      const Rect area{circle.middle.x + (circle.radius + gap) * out.x - side(out.x) * width,
                      circle.middle.y + (circle.radius + gap) * out.y - side(out.y) * height, width, height};
      const Point corner = on_page({area.left, area.top});
      const Rect placed{corner.x, corner.y, width, height};
      if (!is_free(widened(placed, 0.2 * size))) continue;
      const auto is_near = [&, near = widened(area, 0.3 * size)](const Circle& other) { return other.crosses(near); };
      if (std::ranges::none_of(overlays_.circles, is_near)) return placed;
      if (!fallback && &circle - overlays_.circles.data() < insistent) fallback = placed;
    }
    return fallback;
  }

  // Numbers stay upright, so each stands where a long line of its level runs most nearly level.
  std::optional<Rect> place_for_number(const Contour& contour, double width, double size) const {
    std::optional<Rect> best;
    double least_cost = size;
    for (const Line& line : contour.lines) {
      const double length = length_of(line);
      if (length < 5 * width) continue;
      const auto reach = static_cast<size_t>(std::ceil(0.6 * width / length * static_cast<double>(line.size())));
      for (size_t i = reach; i + reach < line.size(); ++i) {
        const Point before = line[i - reach], after = line[i + reach], middle = on_page(line[i]);
        const double cost = std::abs(before.y - line[i].y) + std::abs(after.y - line[i].y) + 2 * size * width / length;
        const Rect area{middle.x - width / 2, middle.y - capital_height * size / 2, width, capital_height * size};
        if (cost >= least_cost || std::abs(after.x - before.x) < 0.7 * width || !is_free(widened(area, size / 2)))
          continue;
        least_cost = cost;
        best = area;
      }
    }
    return best;
  }

  // It is broken where something else stands, and between dashes.
  void contour_line(Painter& painter, const Line& line, bool is_dashed) const {
    Line piece;
    const auto finish_piece = [&] {
      if (piece.size() > 1) {
        Line kept{piece.front()};
        append_simplified(piece, kept);
        painter.stroke(kept, width_, contour_ink_);
      }
      piece.clear();
    };
    double travelled = 0;
    for (size_t i = 1; i < line.size(); ++i) {
      const Point from = on_page(line[i - 1]), to = on_page(line[i]);
      const bool is_clear = !taken_.touch(around(from, to));
      const double length = distance(from, to);
      const int steps = is_clear && !is_dashed ? 1 : static_cast<int>(std::ceil(length / width_));
      for (int step = 0; step < steps; ++step, travelled += length / steps) {
        const Point start = between(from, to, 1.0 * step / steps), end = between(from, to, (step + 1.0) / steps);
        if ((is_dashed && std::fmod(travelled, 10 * width_) > 6 * width_) ||
            (!is_clear && taken_.touch(around(start, end)))) {
          finish_piece();
          continue;
        }
        if (piece.empty()) piece.push_back(start);
        piece.push_back(end);
      }
    }
    finish_piece();
  }

  // The head is narrow enough for its outline and the shaft to fill it. A short arrow is smaller all over.
  void arrow(Painter& painter, Point tail, Point tip) const {
    const double length = distance(tail, tip);
    if (length < width_) return painter.stroke(std::array{tail, tip}, width_, arrow_ink_);
    const double head = std::min(3.6 * width_, 0.45 * length), flare = 0.38 * head / length;
    const Point neck = between(tip, tail, head / length), side{flare * (tip.y - tail.y), flare * (tail.x - tip.x)};
    painter.stroke(
        std::array{tail, tip, Point{neck.x + side.x, neck.y + side.y}, Point{neck.x - side.x, neck.y - side.y}, tip},
        width_, arrow_ink_);
  }

  void key(Painter& painter) const {
    Point pen = place_.key;
    const Type type{std::max(9.0, 0.9 * em_), place_.type.ink};
    const double indent = std::max(overlays_.key_length, 1.4 * em_) + 0.5 * em_;
    const double room = place_.map.right() - pen.x - indent - place_.key_margin;
    if (room < 4 * em_ || pen.y + 3 * em_ > place_.map.bottom()) return;
    const auto entry = [&](const std::string& text, const auto& draw_sample) {
      if (text.empty()) return;
      draw_sample(Point{pen.x, std::round(pen.y - capital_height * type.size / 2) + 0.5});
      draw_text(painter, {pen.x + indent, pen.y}, text, type, Align::start, room);
      pen.y += std::round(1.45 * type.size);
    };
    entry(overlays_.contour_key, [&](Point start) {
      painter.stroke(std::array{start, Point{start.x + indent - 0.5 * em_, start.y}}, width_, contour_ink_);
    });
    entry(overlays_.arrow_key, [&](Point start) { arrow(painter, start, {start.x + overlays_.key_length, start.y}); });
  }

  const Overlays& overlays_;
  const OverlayPlace& place_;
  double em_;
  double width_;  // Of all lines.
  Footprints taken_;
  Ink arrow_ink_;
  Ink contour_ink_;
  Ink circle_ink_;
};

}  // namespace

bool Circle::crosses(Rect area) const {
  const double x = std::abs(area.left + area.width / 2 - middle.x);
  const double y = std::abs(area.top + area.height / 2 - middle.y);
  const double near_x = std::max(x - area.width / 2, 0.0), near_y = std::max(y - area.height / 2, 0.0);
  const double far_x = x + area.width / 2, far_y = y + area.height / 2, squared = radius * radius;
  return near_x * near_x + near_y * near_y <= squared && squared <= far_x * far_x + far_y * far_y;
}

void draw_overlays(Painter& painter, const Overlays& overlays, const OverlayPlace& place,
                   const std::function<void(Painter&)>& labels) {
  if (overlays != Overlays{}) Artist(overlays, place).draw(painter, labels);
}

}  // namespace hubble
