// The smooth modes against analytic cases and brute force.
#include <numbers>
#include <numeric>

#include "core/random.hpp"
#include "dataset/samples/box.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

// Weightless particles in the middle of the picture: with so many in view, the footprints are the quick, separable
// ones.
PlantedPart crowd() { return part_of(Bodies(100'001, Body{.mass = 0, .h = 1e-3}), Family::star); }

void check_one_particle(bool in_a_crowd) {
  for (const double h : {0.01, 0.1, 0.3, 0.6, 1.0, 1.45, 1.6, 2.3, 2.5, 3.0, 5.1, 9.0, 10.5, 20.0, 1000.0}) {
    CAPTURE(h);
    const Body body{.position = {0.37, -0.18, 0.4 * h}, .mass = 3, .h = h};
    const Bodies alone{body};
    Studio studio(in_a_crowd ? plant({part_of(alone), crowd()}) : plant({part_of(alone)}));
    const View view{.width = 97, .size = {97, 89}};
    for (const Mode mode : smooth_modes()) {
      const auto check = [&](const Map& map, const Values& exact) {
        CHECK(errors_of(map, exact).l1 <= (in_a_crowd ? 0.18 : 0.06));  // As docs/values.md states.
        CHECK(*std::ranges::min_element(map.values) >= 0);
        if (mode == Mode::project && h <= 20)
          CHECK(std::abs(std::accumulate(map.values.begin(), map.values.end(), 0.0) / 3 - 1) < 1e-4);
      };
      studio.compare(view, {.mode = mode}, check, &alone);
    }
  }
}

TEST_CASE("one particle keeps its mass and shape, from 0.01 to 1000 pixels") { check_one_particle(false); }

TEST_CASE("one in a crowd keeps its mass, and roughly its shape") { check_one_particle(true); }

TEST_CASE("a round kernel holds its mass, and a section its share of it, at every size and place in a pixel") {
  Random random(5);
  const View view{.width = 150, .size = {150, 150}};
  for (int trial = 0; trial < 60; ++trial) {
    const double h = 2.5 * std::pow(10, random.uniform(0, 1)), height = random.uniform(0, 1.4);
    INFO("h ", h, ", at a height of ", height);
    Studio studio(Bodies{{.position = {random.uniform(0, 4), random.uniform(0, 4), height * h}, .h = h}});
    const double t = 2 - height, u = std::max(1 - height, 0.0);
    const double section = (std::pow(t, 4) * (0.25 - 0.1 * t) - std::pow(u, 4) * (0.5 - 0.4 * u)) / h;
    for (const auto& [mode, exact] : {std::pair{Mode::project, 1.0}, {Mode::slice, section}}) {
      studio.draw({view, {{.mode = mode}}}, [exact = exact](const Map& map) {
        CHECK(std::abs(std::accumulate(map.values.begin(), map.values.end(), 0.0) / exact - 1) < 1e-4);
      });
    }
  }
}

TEST_CASE("a kernel counts where it reaches the picture, though its centre does not") {
  for (const double h : {3.0, 40.0, 1e6}) {
    CAPTURE(h);
    Studio studio(Bodies{{.position = {-20 - 0.8 * h, 3, 0}, .h = h}});
    studio.compare({.width = 40, .size = {40, 31}}, {.mode = Mode::project},
                   [](const Map& map, const Values& exact) { CHECK(errors_of(map, exact).l1 <= 0.06); });
  }
}

TEST_CASE("a particle with no size projects as a point") {
  Studio studio(Bodies{{.position = {0.5, 0.5, 0}, .mass = 2}});
  studio.draw({{.width = 2, .size = {2, 2}}, {{.mode = Mode::project}}},
              [](const Map& map) { CHECK(map.values == std::vector<float>{0, 0, 0, 2}); });
}

TEST_CASE("a uniform lattice comes out flat, with no seam between its tiles") {
  for (const int side : {12, 48}) {  // Drawn round, and separably.
    Bodies lattice;
    for (int i = 0; i < side * side * side; ++i) {
      const std::array place{i % side, i / side % side, i / side / side};
      lattice.push_back({Vec3{place[0], place[1], place[2]} / double(side), std::pow(side, -3), 1.2 / side});
    }
    Studio studio(lattice);
    for (const int pixels : {19, 131}) {
      for (const Mode mode : smooth_modes()) {
        INFO(side, " a side on ", pixels, " pixels");
        studio.draw({{.size = {pixels, pixels}, .period = Vec3{1}, .tile = true}, {{.mode = mode}}},
                    [](const Map& map) {
                      // The spline's own sum over this lattice ripples by 0.4%.
                      const auto [low, high] = std::ranges::minmax(map.values);
                      CHECK(low > 0.99);
                      CHECK(high < 1.01);
                    });
      }
    }
  }
}

TEST_CASE("a Plummer sphere has its analytic column density") {
  constexpr int count = 200'000;
  constexpr double pi = std::numbers::pi;
  Bodies bodies;
  for (int i = 0; i < count; ++i) {  // Evenly rather than at random, which would be noisy.
    const double r = 1 / std::sqrt(std::pow((i + 0.5) / count, -2.0 / 3) - 1);
    const double z = 2 * std::fmod(i * 0.7548776662466927, 1) - 1,
                 azimuth = 2 * pi * std::fmod(i * 0.5698402909980532, 1);
    const double density = 3 / (4 * pi) * std::pow(1 + r * r, -2.5), s = std::sqrt(1 - z * z);
    bodies.push_back(
        {r * Vec3{s * std::cos(azimuth), s * std::sin(azimuth), z}, 1.0 / count, std::cbrt(1 / (count * density))});
  }
  const View view{.width = 4, .rotation = turn(30, {1, 0, 1}), .size = {100, 100}};
  Values analytic;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) {
      analytic.push_back(1 / (pi * std::pow(1 + std::pow(std::hypot(column - 49.5, row - 49.5) * view.pixel(), 2), 2)));
    }
  }
  Studio(bodies).draw({view, {{.mode = Mode::project}}},
                      [&](const Map& map) { check_accuracy(map, analytic, Mode::project); });
}

TEST_CASE("the box at widths 1, 0.1 and 0.01") {
  Studio studio(box_sample(150'000));
  for (const double width : {1.0, 0.1, 0.01}) {
    CAPTURE(width);
    for (const Mode mode : smooth_modes())
      studio.check({.width = width, .size = {96, 96}, .period = Vec3{1}}, {.mode = mode});
  }
  const View whole{.width = 2.2, .rotation = turn(40, {1, 1, 1}), .size = {150, 150}};
  studio.draw({whole, {{.mode = Mode::project}}}, [&](const Map& map) {
    CHECK(std::abs(std::accumulate(map.values.begin(), map.values.end(), 0.0) * whole.pixel() * whole.pixel() - 1) <
          1e-4);
  });
}

}  // namespace
}  // namespace hubble::test
