#include "image/contact_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "image/typeset.hpp"

namespace hubble {
namespace {

// Paints on a part of another painter's page.
class Inset : public Painter {
 public:
  Inset(Painter& page, Point corner) : page_(page), corner_(corner) {}

  void fill(Rect area, Color color) override { page_.fill(moved(area), color); }
  void picture(Rect area, const Picture& picture) override { page_.picture(moved(area), picture); }
  void stroke(std::span<const Point> path, double width, Ink ink) override {
    std::vector<Point> points(path.size());
    std::ranges::transform(path, points.begin(), [&](Point point) { return moved(point); });
    page_.stroke(points, width, ink);
  }
  void arc(const Arc& arc, double width, Ink ink) override {
    page_.arc({moved(arc.middle), arc.radius, arc.from, arc.to}, width, ink);
  }
  void glyphs(Point origin, std::string_view text, const Type& type) override {
    page_.glyphs(moved(origin), text, type);
  }

 private:
  Point moved(Point point) const { return {corner_.x + point.x, corner_.y + point.y}; }
  Rect moved(Rect area) const { return {corner_.x + area.left, corner_.y + area.top, area.width, area.height}; }

  Painter& page_;
  Point corner_;
};

class SheetLayout {
 public:
  explicit SheetLayout(ContactSheet sheet)
      : sheet_(std::move(sheet)),
        tile_(sheet_.tiles.at(0).picture.size),
        grid_(grid_of_sheet(sheet_.tiles.size(), tile_)),
        em_(std::max(10.0, std::round(std::min(tile_.width, tile_.height) / 25.0))),
        gap_(std::round(0.3 * em_)),
        footer_em_(std::clamp(std::round(grid_.width * tile_.width / 90.0), em_, 2 * em_)),
        margin_(std::round(1.2 * footer_em_)) {
    for (ContactSheet::Tile& tile : sheet_.tiles) tile.decorations.type_size = em_;
  }

  Size size() const {
    double ems = 0;
    for (const ColorBar& bar : sheet_.bars) ems += bar.shade ? 4.6 + key_ems : 4;
    const double footer = ems > 0 ? (ems + 0.4) * footer_em_ : sheet_.caption.empty() ? 0 : 2 * footer_em_;
    const Point end = corner_of(grid_.width, grid_.height);
    return {static_cast<int>(end.x - gap_ + margin_), static_cast<int>(end.y - gap_ + footer + margin_)};
  }

  void paint(Painter& painter) const {
    const Size page = size();
    painter.fill({0, 0, 1.0 * page.width, 1.0 * page.height}, sheet_.background);
    const bool is_light = sheet_.background.is_light();
    draw_decorations(painter, page, {.bars = sheet_.bars, .on_light = is_light, .type_size = footer_em_});
    draw_text(painter, {margin_, page.height - margin_ - (sheet_.bars.empty() ? 0 : 1.3 * footer_em_)}, sheet_.caption,
              {1.15 * footer_em_, {ink_over(is_light).color}}, Align::start, 0.44 * page.width - 2 * margin_);
    for (int i = 0; i < std::ssize(sheet_.tiles); ++i) {
      Inset inset(painter, corner_of(i % grid_.width, i / grid_.width));
      inset.picture({0, 0, 1.0 * tile_.width, 1.0 * tile_.height}, sheet_.tiles[i].picture);
      draw_decorations(inset, tile_, sheet_.tiles[i].decorations);
    }
  }

 private:
  Point corner_of(int column, int row) const {
    return {margin_ + column * (tile_.width + gap_), margin_ + row * (tile_.height + gap_)};
  }

  ContactSheet sheet_;
  Size tile_;
  Size grid_;
  double em_;
  double gap_;  // Between tiles.
  double footer_em_;
  double margin_;
};

}  // namespace

// The page should be somewhat wider than high, and its last row full.
Size grid_of_sheet(size_t tiles, Size tile) {
  const auto count = static_cast<int>(tiles);
  Size best{1, count};
  double least_cost = infinity;
  for (int columns = 1; columns <= count; ++columns) {
    const int rows = (count + columns - 1) / columns;
    const double aspect = 1.0 * columns * tile.width / rows / tile.height;
    const double cost = std::abs(std::log(aspect / 1.45)) + 1.5 * (rows * columns - count) / columns;
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = {columns, rows};
  }
  return best;
}

Drawing lay_out(ContactSheet sheet) {
  const auto layout = std::make_shared<const SheetLayout>(std::move(sheet));
  return {layout->size(), [layout](Painter& painter) { layout->paint(painter); }};
}

}  // namespace hubble
