#include "image/raster.hpp"

#include <algorithm>
#include <cmath>

#include "image/typeface.hpp"
#include "image/typeset.hpp"

namespace hubble {
namespace {

class RasterPainter : public Painter {
 public:
  explicit RasterPainter(Picture& target) : target_(target) {}

  void fill(Rect area, Color color) override {
    for_pixels(area, [&](int column, int row) {
      if (color.alpha == 255) {
        target_.at(column, row) = color;
      } else {
        mix_into(target_.at(column, row), color, 255);
      }
    });
  }

  void picture(Rect area, const Picture& picture) override {
    const auto [width, height] = picture.size;
    const double x_scale = width / area.width, y_scale = height / area.height;
    for_pixels(area, [&, width = width, height = height](int column, int row) {
      const auto x = static_cast<int>((column + 0.5 - area.left) * x_scale);
      const auto y = static_cast<int>((row + 0.5 - area.top) * y_scale);
      target_.at(column, row) = picture.at(std::min(x, width - 1), std::min(y, height - 1));
    });
  }

  void stroke(std::span<const Point> path, double width, Ink ink) override {
    // The halo is a wider line, as in a PDF file. Blurring would cost too much for one that runs through the picture.
    if (ink.halo.alpha > 0) stroke(path, std::max(2 * width, width + 1.6), {ink.halo});
    Point low{1.0 * target_.size.width, 1.0 * target_.size.height}, high;
    for (const Point point : path) {
      low = {std::min(low.x, std::max(point.x - width, 0.0)), std::min(low.y, std::max(point.y - width, 0.0))};
      high = {std::max(high.x, std::min<double>(point.x + width, target_.size.width)),
              std::max(high.y, std::min<double>(point.y + width, target_.size.height))};
    }
    Coverage coverage({low.x, low.y, high.x - low.x, high.y - low.y});
    coverage.stroke(path, width);
    coverage.paint(target_, ink.color);
  }

  void glyphs(Point origin, std::string_view text, const Type& type) override {
    const Typeface& typeface = label_typeface();
    if (type.upward) origin = {std::round(origin.x), std::round(origin.y)};
    Point pen{origin.x, std::round(origin.y)};
    Coverage coverage(
        {pen.x - type.size / 4, pen.y - 1.1 * type.size, text_width(text, type.size) + type.size / 2, 1.5 * type.size});
    for (const char32_t character : decode_utf8(text)) {
      typeface.draw(character, pen, type.size, coverage);
      pen.x += typeface.advance(character) * type.size;
    }
    if (type.upward) coverage = coverage.turned_upward(static_cast<int>(origin.x), static_cast<int>(origin.y));
    paint(coverage, type.ink, type.size / 14);
  }

 private:
  // Those whose centres lie in the area.
  template <class Visit>
  void for_pixels(Rect area, Visit visit) {
    const auto edge = [](double at, int limit) {
      return static_cast<int>(std::clamp<long>(std::lround(at), 0, limit));
    };
    const int left = edge(area.left, target_.size.width), right = edge(area.right(), target_.size.width);
    for (int row = edge(area.top, target_.size.height); row < edge(area.bottom(), target_.size.height); ++row) {
      for (int column = left; column < right; ++column) visit(column, row);
    }
  }

  void paint(const Coverage& coverage, Ink ink, double halo_radius) {
    if (ink.halo.alpha > 0) coverage.spread(std::max<int>(1, std::lround(halo_radius))).paint(target_, ink.halo);
    coverage.paint(target_, ink.color);
  }

  Picture& target_;
};

}  // namespace

void paint_over(Picture& picture, const std::function<void(Painter&)>& paint) {
  RasterPainter painter(picture);
  paint(painter);
}

Picture rasterize(const Drawing& drawing) {
  Picture picture = Picture::filled(drawing.size, transparent);
  paint_over(picture, drawing.paint);
  return picture;
}

}  // namespace hubble
