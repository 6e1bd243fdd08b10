#include <algorithm>

#include "core/random.hpp"
#include "image/figure.hpp"
#include "image/ticks.hpp"
#include "image/typeface.hpp"
#include "image/typeset.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

std::string labels_of(const Stretch& stretch, double ems = 24) {
  std::string text;
  for (const Tick& tick : choose_ticks(stretch, ems, Direction::horizontal)) {
    if (!tick.label.empty()) text += tick.label + " ";
  }
  return text;
}

// Keeps what is drawn, in place of drawing it.
struct Recorder : Painter {
  void fill(Rect area, Color color) override { fills.emplace_back(area, color); }
  void picture(Rect area, const Picture& /*picture*/) override { pictures.push_back(area); }
  void stroke(std::span<const Point> /*path*/, double /*width*/, Ink /*ink*/) override {}
  void glyphs(Point origin, std::string_view run, const Type& type) override {
    text += std::string(run) + "|";
    const double length = text_width(run, type.size), height = capital_height * type.size;
    words.push_back(type.upward ? Rect{origin.x - height, origin.y - length, height, length}
                                : Rect{origin.x, origin.y - height, length, height});
  }

  std::vector<std::pair<Rect, Color>> fills;
  std::vector<Rect> pictures;
  std::vector<Rect> words;
  std::string text;
};

void check_words_fit_apart(const Drawing& drawing) {
  Recorder recorder;
  drawing.paint(recorder);
  INFO(drawing.size.width, "x", drawing.size.height, " ", recorder.text);
  int faults = 0;
  for (const Rect& a : recorder.words) {
    faults += a.left < 0 || a.top < 0 || a.right() > drawing.size.width || a.bottom() > drawing.size.height ? 1 : 0;
    for (const Rect& b : recorder.words) {
      const bool across = std::min(a.right(), b.right()) > std::max(a.left, b.left) + 0.5;
      faults += &a != &b && across && std::min(a.bottom(), b.bottom()) > std::max(a.top, b.top) + 0.5 ? 1 : 0;
    }
  }
  CHECK(faults == 0);
}

const ColorBar density_bar{{{Scale::log, {3e4, 2e9}}}, "surface density [M☉/kpc²]"};
const ColorBar velocity_bar{{{Scale::linear, {-2.5e5, 2.5e5}}}, "vlos"};

TEST_CASE("numbers are set as in print") {
  CHECK(format_number(0.1 + 0.2) == "0.3");
  CHECK(format_number(-2500) == "−2500");
  CHECK(format_number(1e6) == "10⁶");
  CHECK(format_number(2.5e-12) == "2.5×10⁻¹²");
  CHECK(format_number(99999.9, 3) == "10⁵");
}

TEST_CASE("ticks are round") {
  CHECK(labels_of({Scale::log, {0.5, 2000}}) == "10⁰ 10¹ 10² 10³ ");
  CHECK(labels_of({Scale::linear, {-220, 220}}) == "−200 −100 0 100 200 ");
  CHECK(labels_of({Scale::log, {0.98, 1.02}}) == "0.98 0.99 1 1.01 1.02 ");
  CHECK(labels_of({Scale::asinh, {-150, 150}}) == "−100 −10 0 10 100 ");
}

TEST_CASE("ticks are round in the label's unit, and stand where the map has their value") {
  const Stretch stretch{Scale::log, {1, 100}};
  std::vector<Tick> ticks = choose_ticks(stretch, 21, Direction::horizontal, 2e5);
  std::erase_if(ticks, [](const Tick& tick) { return tick.label.empty(); });
  REQUIRE(ticks.size() == 2);
  CHECK(ticks[0].label == "10⁶");
  CHECK(ticks[0].level == doctest::Approx(std::log10(5) / 2));
}

TEST_CASE("any range gets at least two numbers, each at its own level") {
  Random random(3);
  for (int trial = 0; trial < 400; ++trial) {
    const double low = std::pow(10, random.uniform(-30, 20));
    const Stretch stretch{static_cast<Scale>(trial % 4), {low, low * (1 + std::pow(10, random.uniform(-3, 12)))}};
    INFO(name_of(stretch.scale), " ", stretch.range.low, " ", stretch.range.high);
    const std::vector<Tick> ticks = choose_ticks(stretch, 21, Direction::horizontal);
    CHECK(std::ranges::count_if(ticks, [](const Tick& tick) { return !tick.label.empty(); }) >= 2);
    CHECK(std::ranges::all_of(ticks, [&](const Tick& tick) { return tick.level == stretch.level(tick.value); }));
  }
}

TEST_CASE("the scale bar is as long as it says") {
  Recorder recorder;
  decorated(Picture::filled({800, 600}, black), {.width = 300, .length_unit = "pc"}).paint(recorder);
  CHECK(recorder.text == "50 pc|");
  CHECK(recorder.fills.back().first.width == doctest::Approx(800 * 0.05 / 0.3));
}

TEST_CASE("words neither touch nor leave the page, at any size") {
  const Decorations all{{density_bar, velocity_bar}, 123, "ckpc/h", "z = 2.00", Quat{1, 0, 0, 0}};
  for (const Size size : {Size{1, 1}, {160, 96}, {211, 199}, {768, 768}, {1920, 1080}, {300, 1500}, {1500, 200}}) {
    check_words_fit_apart(decorated(Picture::filled(size, black), all));
    if (size.width < 200) continue;
    const Panel panel{Picture::filled(size, black), "gas, face-on"};
    const FigureRow row{{panel, panel}, {density_bar, velocity_bar}};
    check_words_fit_apart(lay_out({{row, row}, 40, "kpc", "t = 1.5 Gyr"}));
  }
}

TEST_CASE("the triad's names stay apart however the view is turned") {
  Random random(5);
  for (int trial = 0; trial < 500; ++trial) {
    const double half_angle = random.uniform(0, 3.2);
    const Vec3 axis = trial < 100 ? Vec3{1, 0, 0} : random.direction();
    const Decorations triad{.triad = Quat{std::cos(half_angle), std::sin(half_angle) * axis}};
    check_words_fit_apart({{768, 768}, [&](Painter& painter) { draw_decorations(painter, {768, 768}, triad); }});
  }
}

TEST_CASE("the overlay, blended, gives the decorated picture") {
  const Decorations all{{density_bar}, 50, "kpc", "t = 1", Quat{1, 0, 0, 0}, "", {{{{-1e12, 5}, {1e12, 90}}}}};
  Picture picture = Picture::filled({320, 240}, {200, 100, 50});
  decorate(picture, all);
  const Picture layer = overlay(picture.size, all);
  double worst = 0;
  for (size_t i = 0; i < layer.pixels.size(); ++i) {
    const double blended = layer.pixels[i].red + 200 * (1 - layer.pixels[i].alpha / 255.0);
    worst = std::max(worst, std::abs(blended - picture.pixels[i].red));
  }
  CHECK(worst < 2);  // Each of up to four coats rounds.
  CHECK(layer.at(160, 47).alpha > 0);
  CHECK(layer.at(160, 100) == transparent);
}

TEST_CASE("a figure keeps its maps' pixels, with the colour bar outside them") {
  const Color map_color{10, 20, 30};
  const Panel panel{Picture::filled({300, 200}, map_color), ""};
  const Drawing drawing = lay_out({{{{panel, panel}, {density_bar}}}, 40, "kpc", "", black});
  Recorder recorder;
  drawing.paint(recorder);
  REQUIRE(recorder.pictures.size() == 3);
  CHECK(recorder.pictures[1].width == 300);
  CHECK(recorder.pictures[2].left > recorder.pictures[1].right());
  CHECK(test::contains(recorder.text, "x [kpc]"));
  const Picture picture = rasterize(drawing);
  CHECK(std::ranges::count(picture.pixels, map_color) > 0.99 * 2 * 300 * 200);  // The rest are ticks.
  CHECK(picture.at(0, 0) == black);
}

TEST_CASE("the built-in typeface draws every character of a number or a unit") {
  const Typeface typeface;
  for (const char32_t character : decode_utf8("0123456789.−×⊙☉°±αβμρσΣΩ²₀₂Å[]/=abcdefghijklmnopqrstuvwxyzGKM")) {
    Coverage coverage({0, 0, 30, 30});
    typeface.draw(character, {5, 20}, 16, coverage);
    Picture picture = Picture::filled({30, 30}, black);
    coverage.paint(picture, white);
    CHECK(typeface.has(character));
    CHECK(std::ranges::any_of(picture.pixels, &Color::is_light));
  }
}

TEST_CASE("text that is not UTF-8 is still drawn") {
  CHECK(encode_utf8(decode_utf8("M☉ é 😀")) == "M☉ é 😀");
  CHECK(decode_utf8("a\xff\n\xe2\x98") == U"a???");
}

}  // namespace
}  // namespace hubble
