// Starlight and shaded means, from maps whose magnitudes and colours are known on paper.
#include "image/raster.hpp"
#include "scene/develop.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

using doctest::Approx;

// One solar luminosity in a square parsec is 21.572 mag/arcsec² fainter than the Sun's absolute magnitude.
double light_at(double magnitude, double sun) { return std::pow(10, 0.4 * (sun + 21.572 - magnitude)); }

// Its maps are in L☉/kpc², and white light has twice as many solar luminosities in I as in V, and half as many in B.
Scene scene_of_bands() {
  Scene scene;
  for (const auto& [name, sun, white] : {std::tuple{"I", 4.1, 2.0}, {"V", 4.8, 1.0}, {"B", 5.4, 0.5}})
    scene.legends.push_back({.band = {{.name = name, .solar_magnitude = sun, .per_square_pc = 1e-6, .white = white}}});
  return scene;
}

// A row of pixels with these magnitudes in V, whose light is white times the tint.
Frame frame_of_bands(const Scene& scene, const std::vector<double>& magnitudes,
                     std::array<double, 3> tint = {1, 1, 1}) {
  const Size size{static_cast<int>(magnitudes.size()), 1};
  std::vector<Map> maps(3, {size});
  for (size_t band = 0; band < maps.size(); ++band) {
    for (const double magnitude : magnitudes)
      maps[band].values.push_back(1e6 * light_at(magnitude, 4.8) * scene.legends[band].band->white * tint[band]);
  }
  return frame_of_maps(scene, {.size = size}, maps);
}

std::vector<Color> colors_of(const Frame& frame) {
  Picture picture;
  paint_maps(frame, picture);
  return picture.pixels;
}

TEST_CASE("white light runs from black to white over the range, and the sky is black on any background") {
  Scene scene = scene_of_bands();
  scene.style = {.range = Range{18, 25}, .background = Background::white};
  const Frame frame = frame_of_bands(scene, {10, 18, 22, 25, 30, infinity});
  const std::vector<Color> colors = colors_of(frame);
  CHECK(colors[0] == white);
  CHECK(colors[1] == white);
  CHECK(colors[2] == Color{colors[2].green, colors[2].green, colors[2].green});
  for (const int sky : {3, 4, 5}) CHECK(colors[sky] == black);
  CHECK(frame.layers[0].range().low == Approx(18));
  CHECK(frame.layers[0].range().high == Approx(25));

  // The key has that grey at that magnitude.
  REQUIRE(frame.decorations.bars.size() == 1);
  CHECK(frame.decorations.bars[0].label == "I, V, B as red, green, blue [V mag/arcsec²]");
  const std::vector<Tick> ticks = ticks_of(frame.decorations.bars[0], 100, Direction::horizontal);
  const auto tick = std::ranges::find(ticks, "22", &Tick::label);
  REQUIRE(tick != ticks.end());
  CHECK(std::abs(255 * tick->level - colors[2].green) < 0.6);  // Rounding.
}

TEST_CASE("a core keeps its hue however far it is overexposed") {
  Scene scene = scene_of_bands();
  scene.style.range = Range{18, 25};
  // These tints are softened by 0.8, to 1.3 : 1 : 0.7.
  for (const Color color : colors_of(frame_of_bands(scene, {17, 15, 5, -20}, {1.375, 1, 0.625})))
    CHECK(color == Color{255, 196, 137});

  // Up to the end of the range it still gets brighter.
  const std::vector<Color> rising = colors_of(frame_of_bands(scene, {18.6, 18.3, 18}, {1.5, 1, 0.5}));
  CHECK((rising[0].red < rising[1].red && rising[1].red < rising[2].red));

  // A band that is twice as far from the green one as a screen's red is, gives half of its channel.
  scene.legends[1].band->wavelength = scene.legends[2].band->wavelength = 0.5;
  scene.legends[0].band->wavelength = 0.5 * std::exp(0.42);
  CHECK(colors_of(frame_of_bands(scene, {5}, {1.75, 1, 0.625}))[0] == Color{255, 196, 137});
}

TEST_CASE("the exposure is the same for a galaxy a magnitude brighter, and follows a dwarf without a jump") {
  const auto brightest = [](double magnitude) {
    return frame_of_bands(scene_of_bands(), {magnitude}).layers[0].range().low;
  };
  CHECK(brightest(19.2) == brightest(20.2));
  CHECK(brightest(25) < 25);
  CHECK(brightest(26) == Approx(brightest(25) + 1));
  for (int step = 100; step < 260; ++step)
    CHECK(std::abs(brightest(0.1 * (step + 1)) - brightest(0.1 * step)) < 0.1001);
}

TEST_CASE("the cursor reads every band in magnitudes") {
  const Frame frame = frame_of_bands(scene_of_bands(), {20, infinity});
  // Twice the light is 0.753 magnitudes, and the Sun's own colours are -0.7 and 0.6.
  CHECK(contains(reading_at(frame, {0.2, 0.5}), "I 18.55, V 20.00, B 21.35 mag/arcsec² at"));
  CHECK(contains(reading_at(frame, {0.7, 0.5}), "no light"));
}

TEST_CASE("one band in magnitudes is brightest at the small number") {
  Scene scene = scene_of_bands();
  scene.legends = {scene.legends[1]};
  scene.legends[0].in_magnitudes = true;
  scene.style = {.colormap = "grey", .range = Range{20, 25}};
  const Frame frame = frame_of_maps(scene, {.size = {4, 1}}, {{{4, 1}, {20, 21, 25, NAN}, true}});
  CHECK(colors_of(frame) == std::vector{white, Color{204, 204, 204}, black, black});
  CHECK(frame.layers[0].map->values[1] == Approx(21));
  CHECK(std::isnan(frame.layers[0].map->values[3]));
  CHECK(frame.layers[0].colored()->values[1] == Approx(light_at(21, 4.8)).epsilon(2e-4));  // 21.572 is rounded.
  const std::vector<Tick> ticks = ticks_of(frame.decorations.bars.at(0), 40, Direction::horizontal);
  CHECK(ticks.front().label == "25");
  CHECK(ticks.back().label == "20");

  scene.style.range = Range{1, 1000};
  CHECK(contains(error_of([&] { frame_of_maps(scene, {.size = {1, 1}}, {{{1, 1}, {20}, true}}); }), "mag/arcsec²"));
}

TEST_CASE("the corners of the key are the colours of a shaded mean at the ends of its ranges") {
  for (const auto& [choice, background] : {std::pair{Background::automatic, black}, {Background::white, white}}) {
    const Scene scene{.legends = {{.name = "temperature"}, {.name = "column", .shades = true}},
                      .style = {.range = Range{10, 1e6}, .shade_range = Range{2, 200}, .background = choice}};
    const Size size{2, 2};
    const Frame frame =
        frame_of_maps(scene, {.size = size}, {{size, {10, 1e6, 10, 1e6}, true}, {size, {2, 2, 200, 200}}});
    const Colormap prism = find_colormap("prism");
    const std::vector<Color> corners{prism.colors.front(), prism.colors.back(), background, background};
    CHECK(colors_of(frame) == corners);

    REQUIRE(frame.decorations.bars.size() == 1);
    const ColorBar& bar = frame.decorations.bars[0];
    CHECK(bar.shade->stretch.range == Range{2, 200});
    const auto key = [&](Direction direction) {
      const Picture drawn =
          rasterize({{600, 600}, [&](Painter& painter) { draw_gradient(painter, {0, 0, 600, 600}, bar, direction); }});
      return std::vector{drawn.at(0, 0), drawn.at(599, 0), drawn.at(0, 599), drawn.at(599, 599)};
    };
    CHECK(key(Direction::horizontal) == corners);
    CHECK(key(Direction::vertical) == std::vector{background, corners[1], background, corners[0]});
  }
}

}  // namespace
}  // namespace hubble::test
