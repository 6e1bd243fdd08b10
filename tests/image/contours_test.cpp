// Contours of maps whose lines are known on paper.
#include "image/contours.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "support/support.hpp"

namespace hubble {
namespace {

using Lines = std::vector<std::vector<Point>>;

// The function takes a pixel's middle, from the top left corner.
WeightedMap map_of(Size size, const std::function<double(Point)>& value) {
  WeightedMap pixels{{size}};
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column)
      pixels.map.values.push_back(static_cast<float>(value({column + 0.5, size.height - row - 0.5})));
  }
  return pixels;
}

TEST_CASE("the contour of a blurred Gaussian is one closed circle of the right radius") {
  const auto radius = [](Point point) { return std::hypot(point.x - 90.3, point.y - 71.8); };
  const WeightedMap pixels =
      map_of({199, 163}, [&](Point point) { return std::exp(-std::pow(radius(point), 2) / 800); });
  for (const double sigma : {0.0, 2.0, 5.0}) {
    CAPTURE(sigma);
    const double variance = 400 + sigma * sigma, exact = std::sqrt(2 * variance * std::log(400 / variance / 0.3));
    const Lines lines = trace_contours(smoothed(pixels, sigma, false), 0.3);
    REQUIRE(lines.size() == 1);
    CHECK(lines[0].front() == lines[0].back());
    // Linear interpolation over 3 pixels errs by 9/8 f''/f', which is 0.05 pixels here.
    for (const Point point : lines[0]) CHECK(std::abs(radius(point) - exact) < 0.06);
  }
}

TEST_CASE("the two branches beside a saddle stay apart, on either side of its level") {
  const Lattice lattice = smoothed(map_of({20, 20}, [](Point p) { return (p.x - 10) * (p.y - 10); }), 0, false);
  for (const double level : {0.1, -0.1}) {
    const Lines lines = trace_contours(lattice, level);
    REQUIRE(lines.size() == 2);
    for (const std::vector<Point>& line : lines) {
      for (const Point point : line) {
        CHECK((point.x - 10) * (point.y - 10) == doctest::Approx(level));
        CHECK((point.x > 10) == (line[0].x > 10));
      }
    }
  }
}

TEST_CASE("a line ends at a gap in a mean, unless gaps are filled") {
  const WeightedMap pixels = map_of({40, 40}, [](Point p) { return std::abs(p.y - 20) < 2 ? NAN : p.x; });
  CHECK(trace_contours(smoothed(pixels, 1.4, false), 20.25).size() == 2);
  const Lines filled = trace_contours(smoothed(pixels, 1.4, true), 20.25);
  REQUIRE(filled.size() == 1);
  for (const Point point : filled[0]) CHECK(point.x == doctest::Approx(20.25));
}

TEST_CASE("a mean is smoothed with its weights") {
  WeightedMap pixels = map_of({60, 60}, [](Point p) { return static_cast<int>(p.x) % 2 * 4; });
  for (const float value : pixels.map.values) pixels.weights.push_back(value > 0 ? 3 : 1);
  for (const double value : smoothed(pixels, 3, false).values) CHECK(value == doctest::Approx(3));
}

TEST_CASE("levels are round, and a uniform map has none") {
  CHECK(round_levels(-130, 210, true) == std::vector<double>{-100, -50, 0, 50, 100, 150, 200});
  CHECK(round_levels(2, 500, true) == std::vector<double>{3, 10, 30, 100, 300});
  CHECK(round_levels(2, 500, false) == std::vector<double>{100, 200, 300, 400});
  CHECK(round_levels(1e-200, 1e200, true).size() <= 7);
  CHECK(round_levels(1, 1 + 1e-6, true).empty());
  CHECK(round_levels(0, 0, true).empty());
}

}  // namespace
}  // namespace hubble
