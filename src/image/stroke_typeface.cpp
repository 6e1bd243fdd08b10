// The typeface of tables/strokes.txt, for machines without FreeType or without fonts.
#include <cmath>
#include <map>
#include <numbers>

#include "core/text.hpp"
#include "generated/image_table.hpp"
#include "image/typeface.hpp"
#include "image/typeset.hpp"

namespace hubble {
namespace {

// In the table's units.
constexpr double em = 21;
constexpr double bearing = 1.9;
constexpr double pen = 1.6;

struct Glyph {
  double width = 0;
  std::vector<std::vector<Point>> paths;
};

void add_step(std::string_view step, std::vector<Point>& path) {
  std::vector<double> n;
  for (const std::string_view number : split(step, ',')) n.push_back(parse_number(number).value());
  if (n.size() == 2) return path.push_back({n[0], n[1]});
  const int pieces = static_cast<int>(std::ceil(std::abs(n[5] - n[4]) / 12));
  for (int i = 0; i <= pieces; ++i) {
    const double angle = (n[4] + (n[5] - n[4]) * i / pieces) * std::numbers::pi / 180;
    path.push_back({n[0] + n[2] * std::cos(angle), n[1] + n[3] * std::sin(angle)});
  }
}

class StrokeTypeface : public Typeface {
 public:
  StrokeTypeface() {
    glyphs_[U' '].width = 2.5;
    for (const std::string_view line : lines(image_table("strokes.txt"))) {
      const std::vector<std::string_view> fields = words(line);
      if (fields.empty() || line.starts_with('#')) continue;
      Glyph& glyph = glyphs_[decode_utf8(fields[0]).front()];
      glyph = {parse_number(fields[1]).value(), {{}}};
      for (const std::string_view step : std::span(fields).subspan(2)) {
        if (step == "|") {
          glyph.paths.emplace_back();
        } else {
          add_step(step, glyph.paths.back());
        }
      }
    }
  }

  bool has(char32_t character) const override { return glyphs_.contains(character); }
  double advance(char32_t character) const override { return (glyph(character).width + 2 * bearing) / em; }

  void draw(char32_t character, Point origin, double size, Coverage& coverage) const override {
    const double unit = size / em;
    for (std::vector<Point> path : glyph(character).paths) {
      for (Point& point : path) point = {origin.x + (point.x + bearing) * unit, origin.y - (point.y + pen / 2) * unit};
      coverage.stroke(path, std::max(1.0, pen * unit));
    }
  }

 private:
  const Glyph& glyph(char32_t character) const { return glyphs_.at(has(character) ? character : U'?'); }

  std::map<char32_t, Glyph> glyphs_;
};

}  // namespace

std::unique_ptr<Typeface> stroke_typeface() { return std::make_unique<StrokeTypeface>(); }

}  // namespace hubble
