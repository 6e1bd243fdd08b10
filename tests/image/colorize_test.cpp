#include "image/colorize.hpp"

#include <hwy/targets.h>

#include <array>

#include "core/random.hpp"
#include "image/range.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

// Spread over four decades, with some pixels empty and one infinite.
Map noisy_map(Size size, double unit, bool is_signed = false) {
  Random random(size.area());
  Map map{size, std::vector<float>(size.area()), is_signed};
  for (float& value : map.values) {
    value = unit * std::pow(10, random.uniform(0, 4)) * (is_signed && random.below(2) == 0 ? -1 : 1);
    if (random.below(9) == 0) value = is_signed ? nan : 0;
  }
  if (map.values.size() > 5) map.values[5] = std::numeric_limits<float>::infinity();
  return map;
}

double level_at(const Map& map, const Stretch& stretch, int column, int row) {
  const float value = map.at(std::clamp(column, 0, map.size.width - 1), std::clamp(row, 0, map.size.height - 1));
  return std::isfinite(value) && (value != 0 || map.empty_is_nan) ? stretch.level(value) : 0;
}

double sobel_at(const Map& map, const Stretch& stretch, int column, int row) {
  double gx = 0, gy = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      const double level = level_at(map, stretch, column + i, row + j);
      gx += i * (2 - std::abs(j)) * level;
      gy += j * (2 - std::abs(i)) * level;
    }
  }
  return std::min(1.0, std::hypot(gx, gy));
}

// In steps of grey, against the formulas in double precision.
double worst_error(const Map& map, const Stretch& stretch, bool sobel) {
  const Picture picture = colorize(map, {stretch, find_colormap("grey"), sobel});
  double worst = 0;
  for (int row = 0; row < map.size.height; ++row) {
    for (int column = 0; column < map.size.width; ++column) {
      const double level = (sobel ? sobel_at : level_at)(map, stretch, column, row);
      worst = test::worse(worst, std::abs(picture.at(column, map.size.height - 1 - row).green - 255 * level));
    }
  }
  return worst;
}

constexpr double rounding = 0.6;  // Half a step, and the palette's own sixteenth.

TEST_CASE("every scale and the Sobel filter follow their formulas on every instruction set") {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Size size : {Size{1, 1}, {15, 2}, {17, 67}, {1, 40}}) {
      for (const std::string& name : scale_names()) {
        for (const bool is_signed : {false, true}) {
          INFO(hwy::TargetName(target), " ", name, " ", size.width, "x", size.height, " signed ", is_signed);
          const Map map = noisy_map(size, 1, is_signed);
          const Stretch stretch = make_stretch(sample_map(map), find_scale(name));
          CHECK(worst_error(map, stretch, false) < rounding);
          CHECK(worst_error(map, stretch, true) < rounding);
        }
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the picture does not depend on the units") {
  for (const Scale scale : {Scale::log, Scale::linear, Scale::asinh, Scale::equalize}) {
    const Map plain = noisy_map({64, 64}, 1);
    const Stretch reference = make_stretch(sample_map(plain), scale);
    for (const double unit : {0x1p-110, 0x1p100}) {
      const Map map = noisy_map({64, 64}, unit);
      const Stretch stretch = make_stretch(sample_map(map), scale);
      CHECK(stretch.level(30 * unit) == doctest::Approx(reference.level(30)));
      CHECK(worst_error(map, stretch, false) < rounding);
    }
  }
}

TEST_CASE("a narrow range far from zero keeps its levels") {
  Map map{{100, 1}, {}};
  for (int i = 0; i < 100; ++i) map.values.push_back(1e20 * (1 + 1e-5 * i));
  for (const Scale scale : {Scale::log, Scale::linear})
    CHECK(worst_error(map, {scale, {1e20, 1.001e20}}, false) < rounding);
}

TEST_CASE("the tipsy scale has fixed levels") {
  const Picture picture = colorize({{4, 1}, {0, 9, 999, 1e9}}, {{Scale::tipsy}, find_colormap("grey")});
  CHECK(picture.at(0, 0).red == 0);
  CHECK(picture.at(1, 0).red == 51);  // 255 * 6600 / 32768 a decade.
  CHECK(picture.at(2, 0).red == 154);
  CHECK(picture.at(3, 0).red == 255);
}

TEST_CASE("colormaps have their published colours, and reverse") {
  CHECK(find_colormap("viridis").colors.front() == Color{68, 1, 84});
  CHECK(find_colormap("viridis").colors.back() == Color{253, 231, 37});
  CHECK(find_colormap("tipsy").colors[102] == Color{255, 0, 255});
  CHECK(find_colormap("Gray").name == "grey");
  CHECK(colormap_names().size() >= 10);
  for (const std::string& name : colormap_names()) {
    Colormap reverse = find_colormap(reversed_name(name));
    CHECK(reversed_name(reverse.name) == name);
    std::ranges::reverse(reverse.colors);
    CHECK(reverse.colors == find_colormap(name).colors);
  }
  for (const Family family : all_families) CHECK(find_colormap(family_colormap(family)).colors.front() == black);
  CHECK(test::contains(test::error_of([] { find_colormap("jet"); }), "viridis"));
}

TEST_CASE("empty pixels of a quantity take the background, and zeros do not") {
  const Coloring coloring{{Scale::linear, {-1, 1}}, find_colormap("grey")};
  const Picture picture = colorize({{2, 1}, {nan, 0}, true}, coloring, {Color{1, 2, 3}});
  CHECK(picture.at(0, 0) == Color{1, 2, 3});
  CHECK(picture.at(1, 0) == Color{128, 128, 128});
}

TEST_CASE("layers add as light, or as ink") {
  const Map half{{2, 1}, {0.5, 0.5}}, sparse{{2, 1}, {0.5, nan}, true};
  for (const auto& [name, both] : {std::pair{"grey", 192}, {"grey_r", 64}}) {
    const Coloring coloring{{Scale::linear, {0, 1}}, find_colormap(name)};
    Picture picture;
    colorize(std::array{ColoredMap{&half, coloring}, ColoredMap{&sparse, coloring}}, picture);
    CHECK(picture.at(0, 0).red == both);
    CHECK(picture.at(1, 0).red == 128);
  }
}

// As Coloring::band_gain says, in double precision.
std::array<double, 3> lupton(std::array<double, 3> light, const Stretch& stretch) {
  const double mean = (light[0] + light[1] + light[2]) / 3;
  if (mean == 0) return {};
  const double level = stretch.level(mean), kept = 1 / std::hypot(1, 2 * (std::ranges::max(light) / mean - 1));
  for (double& channel : light) channel = std::lerp(1, channel / mean, kept);
  const double full = std::lerp(1, std::ranges::max(light), level * level);
  for (double& channel : light) channel *= 255 * level / full;
  return light;
}

double worst_channel(Color color, std::array<double, 3> expected) {
  return test::worse(test::worse(std::abs(color.red - expected[0]), std::abs(color.green - expected[1])),
                     std::abs(color.blue - expected[2]));
}

TEST_CASE("three bands, and a shade, follow their formulas on every instruction set") {
  const Stretch stretch{Scale::asinh, {2, 3000}, {}, 10}, shade{Scale::log, {3, 3000}};
  const Coloring hues{{Scale::log, {1, 1e4}}, find_colormap("prism")};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Size size : {Size{1, 1}, {15, 2}, {17, 67}}) {
      INFO(hwy::TargetName(target), " ", size.width, "x", size.height);
      std::array<Map, 3> maps{noisy_map(size, 1), noisy_map(size, 1), noisy_map(size, 1)};
      std::vector<ColoredMap> bands;
      for (size_t band = 0; band < maps.size(); ++band) {
        std::vector<float>& values = maps[band].values;
        std::ranges::replace(values, std::numeric_limits<float>::infinity(), -1.0F);
        std::ranges::rotate(values, values.begin() + band * values.size() / 3);
        bands.push_back(
            {&maps[band], {.stretch = stretch, .band_gain = 0.5 + band, .band_share = band == 0 ? 0.25 : 1}});
      }
      const Color background{255, 0, 100};
      const Picture plain = colorize(maps[0], hues);
      Picture colored, shaded;
      colorize(bands, colored);
      colorize(std::array{ColoredMap{maps.data(), hues}, ColoredMap{&maps[1], {.stretch = shade, .shades = true}}},
               shaded, {background});
      double worst = 0;
      for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column) {
          const auto value = [&](int band) { return std::max(0.0, maps[band].value(column, size.height - 1 - row)); };
          const std::array expected =
              lupton({std::lerp(1.5 * value(1), 0.5 * value(0), 0.25), 1.5 * value(1), 2.5 * value(2)}, stretch);
          worst = test::worse(worst, worst_channel(colored.at(column, row), expected));
          const auto dimmed = [&](uint8_t Color::* channel) {
            return std::lerp(background.*channel, plain.at(column, row).*channel, shade.level(value(1)));
          };
          worst = test::worse(worst, worst_channel(shaded.at(column, row),
                                                   {dimmed(&Color::red), dimmed(&Color::green), dimmed(&Color::blue)}));
        }
      }
      CHECK(worst < rounding);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("dithering keeps the fraction of a step in the mean") {
  const Map map{{2, 2}, std::vector<float>(4, 100.25)};
  int sum = 0;
  for (const Color color : colorize(map, {{Scale::linear, {0, 255}}, find_colormap("grey")}, {black, true}).pixels) {
    sum += color.red;
  }
  CHECK(sum == 401);
}

}  // namespace
}  // namespace hubble
