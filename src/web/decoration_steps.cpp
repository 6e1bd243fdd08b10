#include "web/decoration_steps.hpp"

#include <cmath>

#include "image/typeset.hpp"

namespace hubble::web {
namespace {

// A hundredth of a pixel is finer than any screen shows, and takes few digits. Whole numbers go without ".0".
Json rounded(double pixels) {
  const double hundredths = std::round(100 * pixels);
  return std::fmod(hundredths, 100) == 0 ? Json(std::llround(pixels)) : Json(hundredths / 100);
}

class StepPainter : public Painter {
 public:
  explicit StepPainter(Json& steps) : steps_(steps) {}

  void fill(Rect area, Color color) override { cover("fill", area, css(color)); }

  // Decorations hold no pictures but colour bars. A shaded one passes evenly into the colour of its bottom row.
  void picture(Rect area, const Picture& picture) override {
    cover("gradient", area, stops_of(std::span(picture.pixels).first(picture.size.width), 52));
    if (picture.size.height > 1) cover("fade", area, css(picture.pixels.back()).substr(0, 7));
  }

  void stroke(std::span<const Point> path, double width, Ink ink) override {
    const auto describe_point = [](Point point) -> Json { return {rounded(point.x), rounded(point.y)}; };
    steps_.push_back({"stroke", list_of(path, describe_point), rounded(width), css(ink.color), css(ink.halo)});
  }

  void arc(const Arc& arc, double width, Ink ink) override {
    steps_.push_back({"arc", rounded(arc.middle.x), rounded(arc.middle.y), rounded(arc.radius), arc.from, arc.to,
                      rounded(width), css(ink.color), css(ink.halo)});
  }

  void glyphs(Point origin, std::string_view text, const Type& type) override {
    steps_.push_back({"text", rounded(origin.x), rounded(origin.y), text, rounded(type.size),
                      rounded(text_width(text, type.size)), css(type.ink.color), css(type.ink.halo)});
  }

 private:
  void cover(const char* kind, Rect area, Json paint) {
    steps_.push_back(
        {kind, rounded(area.left), rounded(area.top), rounded(area.width), rounded(area.height), std::move(paint)});
  }

  Json& steps_;
};

}  // namespace

Json decoration_steps(Size size, const Decorations& decorations) {
  Json steps = Json::array();
  StepPainter painter(steps);
  draw_decorations(painter, size, decorations);
  return steps;
}

}  // namespace hubble::web
