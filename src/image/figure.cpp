#include "image/figure.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "image/color_bar.hpp"
#include "image/typeset.hpp"

namespace hubble {
namespace {

// Where everything stands. The type is sized to be about 8 points when the figure is as wide as a journal's page.
class Layout {
 public:
  explicit Layout(Figure figure) : figure_(std::move(figure)), panel_(figure_.rows.at(0).panels.at(0).picture.size) {
    for (FigureRow& row : figure_.rows) {
      columns_ = std::max(columns_, static_cast<int>(row.panels.size()));
      for (ColorBar& bar : row.bars) bar = as_shown(bar);
      for (const Panel& panel : row.panels) {
        HUBBLE_CHECK(panel.picture.size == panel_, "a panel is {} wide, not {}", panel.picture.size.width,
                     panel_.width);
      }
    }
    em_ = std::max(10.0, std::round(std::min(panel_.width * (columns_ + 2.0) / 104, panel_.height / 14.0)));
    hair_ = std::max(1.0, std::round(em_ / 16));
    gap_ = std::round(0.45 * em_);
    ink_ = figure_.background.is_light() ? black : white;

    figure_.axes.resize(columns_);
    x_ticks_ = axis_ticks(figure_.width / 2, panel_.width, Direction::horizontal);
    y_ticks_ = axis_ticks(figure_.width / 2 * panel_.height / panel_.width, panel_.height, Direction::vertical);
    if (!figure_.quantities.empty()) {
      const QuantityAxis &across = figure_.quantities.at(0), &up = figure_.quantities.at(1);
      figure_.axes.assign(columns_, {across.label, up.label});
      x_ticks_ = choose_ticks(across.stretch, panel_.width / em_, Direction::horizontal, across.factor);
      y_ticks_ = choose_ticks(up.stretch, panel_.height / em_, Direction::vertical, up.factor);
    }
    corner_ = {std::round(2.6 * em_ + widest(y_ticks_)), std::round(0.9 * em_)};
    for (const std::vector<ColorBar>& bars : figure_.column_bars) {
      double height = gap_;
      for (const ColorBar& bar : bars) height += top_bar_pitch(bar);
      corner_.y = std::max(corner_.y, height);
    }
    for (const FigureRow& row : figure_.rows) {
      bar_widths_.resize(std::max(bar_widths_.size(), row.bars.size()));
      for (size_t i = 0; i < row.bars.size(); ++i) {
        const ColorBar& bar = row.bars[i];
        const double more = thickness_of(bar, Direction::vertical) - std::round(0.85 * em_);
        bar_widths_[i] = std::max(bar_widths_[i], std::round(3.9 * em_ + more + widest(bar_ticks(bar))));
      }
    }
  }

  Size size() const {
    const Rect last = area_of(static_cast<int>(figure_.rows.size()) - 1, columns_ - 1);
    double right = last.right() + gap_;
    for (const double width : bar_widths_) right += width;
    return {static_cast<int>(right), static_cast<int>(last.bottom() + 3.4 * em_)};
  }

  Rect first_area() const { return area_of(0, 0); }

  void paint(Painter& painter) const {
    painter.fill({0, 0, 1.0 * size().width, 1.0 * size().height}, figure_.background);
    for (int row = 0; row < std::ssize(figure_.rows); ++row) {
      const auto& [panels, bars] = figure_.rows[row];
      for (int column = 0; column < std::ssize(panels); ++column) {
        const Rect area = area_of(row, column);
        paint_panel(painter, area, panels[column], row == 0 && column + 1 == std::ssize(panels));
        if (column == 0) number_y(painter, area);
        if (names_y(column))
          draw_upward(painter, column == 0 ? 1.4 * em_ : area.left - 0.6 * em_, area,
                      with_unit(axes_at(row, column).up, figure_.length_unit));
        if (row + 1 == std::ssize(figure_.rows)) label_x(painter, area, axes_at(row, column).across);
        if (renames_x(row + 1)) name_x(painter, area, 1.2 * em_, axes_at(row, column).across);
      }
      const Rect last = area_of(row, columns_ - 1);
      double left = last.right() + gap_;
      for (size_t i = 0; i < bars.size(); left += bar_widths_[i++]) {
        paint_bar(painter, {left, last.top, thickness_of(bars[i], Direction::vertical), length_of(bars[i])}, bars[i],
                  bar_widths_[i]);
      }
    }
    for (int column = 0; column < std::ssize(figure_.column_bars); ++column) {
      const Rect first = area_of(0, column);
      double bottom = first.top - gap_;
      for (const ColorBar& bar : figure_.column_bars[column]) {
        const double thickness = thickness_of(bar, Direction::horizontal);
        paint_top_bar(painter, {first.left, bottom - thickness, first.width, thickness}, as_shown(bar));
        bottom -= top_bar_pitch(bar);
      }
    }
  }

 private:
  const AxisNames& axes_at(int row, int column) const {
    return figure_.row_axes.empty() ? figure_.axes[column] : figure_.row_axes[row];
  }
  // Whether a row's horizontal axis is not that of the row above, which then needs its own name.
  bool renames_x(int row) const {
    return row < std::ssize(figure_.row_axes) && figure_.row_axes[row].across != figure_.row_axes[row - 1].across;
  }
  double top_bar_pitch(const ColorBar& bar) const { return std::round((bar.shade ? 3.35 + key_ems : 4.2) * em_); }
  double thickness_of(const ColorBar& bar, Direction direction) const {
    return std::round((!bar.shade ? 0.85 : direction == Direction::vertical ? 1.5 * key_ems : key_ems) * em_);
  }
  // Beside a row. The numbers and the name of a shade stand below its bar.
  double length_of(const ColorBar& bar) const {
    return bar.shade ? std::max(panel_.height - std::round(4.4 * em_), panel_.height / 2.0) : panel_.height;
  }

  // Columns share the name of their vertical axis until it changes.
  bool names_y(int column) const { return column == 0 || figure_.axes[column].up != figure_.axes[column - 1].up; }

  Rect area_of(int row, int column) const {
    double left = corner_.x;
    for (int i = 1; i <= column; ++i) left += panel_.width + gap_ + (names_y(i) ? std::round(1.6 * em_) : 0);
    double top = corner_.y;
    for (int i = 1; i <= row; ++i) top += panel_.height + gap_ + (renames_x(i) ? std::round(1.6 * em_) : 0);
    return {left, top, 1.0 * panel_.width, 1.0 * panel_.height};
  }
  Type type() const { return {em_, {ink_}}; }
  double widest(const std::vector<Tick>& ticks) const {
    double width = 0;
    for (const Tick& tick : ticks) width = std::max(width, text_width(tick.label, em_));
    return width;
  }

  std::vector<Tick> axis_ticks(double half, int pixels, Direction direction) const {
    return choose_ticks({Scale::linear, {-half, half}, {}}, pixels / em_, direction);
  }
  std::vector<Tick> bar_ticks(const ColorBar& bar) const {
    return ticks_of(bar, length_of(bar) / em_, Direction::vertical);
  }
  double tick_length(const Tick& tick) const { return std::round((tick.label.empty() ? 0.2 : 0.42) * em_); }

  // From the mean colour of a corner, where the title stands.
  Ink ink_on(const Picture& picture) const {
    int light = 0;
    for (int row = 0; row <= panel_.height / 8; ++row) {
      for (int column = 0; column <= panel_.width / 4; ++column) light += picture.at(column, row).is_light() ? 1 : -1;
    }
    return ink_over(light > 0);
  }

  void paint_panel(Painter& painter, Rect area, const Panel& panel, bool with_caption) const {
    painter.picture(area, panel.picture);
    draw_frame(painter, area, hair_, ink_);
    const Ink ink = ink_on(panel.picture);
    const auto labels = [&](Painter& any) { label_panel(any, area, panel, ink, with_caption); };
    const bool has_title = !panel.title.empty() || (with_caption && !figure_.caption.empty());
    const Point key{area.left + em_, area.top + (has_title ? 3.2 : 1.75) * em_};
    draw_overlays(painter, panel.overlays, {area, {em_, ink}, key, em_}, labels);
    labels(painter);
  }

  void label_panel(Painter& painter, Rect area, const Panel& panel, Ink ink, bool with_caption) const {
    for (const Tick& tick : x_ticks_) {
      const double left = area.left + tick.level * area.width - hair_ / 2, length = tick_length(tick);
      for (const double top : {area.top, area.bottom() - length}) painter.fill({left, top, hair_, length}, ink.color);
    }
    for (const Tick& tick : y_ticks_) {
      const double top = area.bottom() - tick.level * area.height - hair_ / 2, length = tick_length(tick);
      for (const double left : {area.left, area.right() - length}) painter.fill({left, top, length, hair_}, ink.color);
    }
    const bool shared = with_caption && !figure_.caption.empty() && !panel.title.empty();
    const double baseline = area.top + 1.75 * em_, room = shared ? area.width / 2 - 1.3 * em_ : area.width - 2 * em_;
    if (room < 2 * em_) return;
    draw_text(painter, {area.left + em_, baseline}, panel.title, {em_, ink}, Align::start, room);
    if (with_caption) draw_text(painter, {area.right() - em_, baseline}, figure_.caption, {em_, ink}, Align::end, room);
  }

  // A number at the very end of an axis would run into the next panel's.
  static bool clear_of_ends(const Tick& tick, double length, double extent) {
    return std::min(tick.level, 1 - tick.level) * length >= extent / 2;
  }

  void label_x(Painter& painter, Rect area, const std::string& name) const {
    for (const Tick& tick : x_ticks_) {
      if (!clear_of_ends(tick, area.width, text_width(tick.label, em_))) continue;
      draw_text(painter, {area.left + tick.level * area.width, area.bottom() + 1.25 * em_}, tick.label, type(),
                Align::middle);
    }
    name_x(painter, area, 2.7 * em_, name);
  }

  void name_x(Painter& painter, Rect area, double below, const std::string& name) const {
    draw_text(painter, {area.left + area.width / 2, area.bottom() + below}, with_unit(name, figure_.length_unit),
              type(), Align::middle, std::max(area.width, 6 * em_));
  }

  void number_y(Painter& painter, Rect area) const {
    for (const Tick& tick : y_ticks_) {
      if (!clear_of_ends(tick, area.height, 0.8 * em_)) continue;
      const double middle = area.bottom() - tick.level * area.height;
      draw_text(painter, {area.left - 0.45 * em_, middle + capital_height * em_ / 2}, tick.label, type(), Align::end);
    }
  }

  void paint_bar(Painter& painter, Rect area, const ColorBar& bar, double width) const {
    draw_gradient(painter, area, bar, Direction::vertical);
    draw_frame(painter, area, hair_, ink_);
    for (const Tick& tick : bar_ticks(bar)) {
      const double middle = area.bottom() - tick.level * area.height;
      painter.fill({area.right() + hair_, middle - hair_ / 2, std::round(0.75 * tick_length(tick)), hair_}, ink_);
      const double baseline =
          std::clamp(middle + capital_height * em_ / 2, area.top + std::min(0.8 * em_, area.height), area.bottom());
      draw_text(painter, {area.right() + 0.6 * em_, baseline}, tick.label, type());
    }
    draw_upward(painter, area.left + width - 1.05 * em_, area, bar.label);
    if (!bar.shade) return;
    draw_shade_ticks(painter, area, *bar.shade, Direction::vertical, type(), hair_);
    name_shade(painter, {area.left + area.width / 2, area.bottom() + 2.8 * em_}, *bar.shade, area.width + 0.6 * em_);
  }

  // On two lines.
  void name_shade(Painter& painter, Point middle, const ShadeAxis& shade, double room) const {
    draw_text(painter, middle, shade.name, type(), Align::middle, room);
    if (shade.unit.empty()) return;
    draw_text(painter, {middle.x, middle.y + 1.25 * em_}, "[" + shade.unit + "]", type(), Align::middle, room);
  }

  void paint_top_bar(Painter& painter, Rect area, const ColorBar& bar) const {
    if (bar.shade) {
      const double indent = std::round(std::min(11 * em_, area.width / 2)), room = indent - 3 * em_;
      name_shade(painter, {area.left + room / 2, area.top + area.height / 2 - 0.25 * em_}, *bar.shade, room);
      area = {area.left + indent, area.top, area.width - indent, area.height};
      draw_shade_ticks(painter, area, *bar.shade, Direction::horizontal, type(), hair_);
    }
    draw_gradient(painter, area, bar, Direction::horizontal);
    draw_frame(painter, area, hair_, ink_);
    for (const Tick& tick : ticks_of(bar, area.width / em_, Direction::horizontal)) {
      const double x = area.left + tick.level * area.width, length = std::round(0.75 * tick_length(tick));
      painter.fill({x - hair_ / 2, area.top - hair_ - length, hair_, length}, ink_);
      const double half = std::min(text_width(tick.label, em_), area.width) / 2;
      draw_text(painter, {std::clamp(x, area.left + half, area.right() - half), area.top - 0.65 * em_}, tick.label,
                type(), Align::middle);
    }
    draw_text(painter, {area.left + area.width / 2, area.top - 2.05 * em_}, bar.label, type(), Align::middle,
              area.width);
  }

  void draw_upward(Painter& painter, double baseline, Rect beside, const std::string& text) const {
    draw_text(painter, {baseline, beside.top + beside.height / 2}, text, {em_, {ink_}, true}, Align::middle,
              std::max(beside.height, 6 * em_));
  }

  Figure figure_;
  Size panel_;
  int columns_ = 0;
  double em_ = 0;
  double hair_ = 0;  // The thinnest line.
  double gap_ = 0;   // Between panels.
  Color ink_;
  Point corner_;  // Of the first panel.
  std::vector<Tick> x_ticks_;
  std::vector<Tick> y_ticks_;
  std::vector<double> bar_widths_;  // Of each column of colour bars, with their numbers and label.
};

}  // namespace

Rect area_of_first_panel(Figure figure) { return Layout(std::move(figure)).first_area(); }

Drawing lay_out(Figure figure) {
  Layout layout(std::move(figure));
  const Size size = layout.size();
  return {size, [layout = std::move(layout)](Painter& painter) { layout.paint(painter); }};
}

}  // namespace hubble
