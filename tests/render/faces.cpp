// Kernels that cross the faces of a periodic box, against brute force and analytic cases.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

double mass_of(const Map& map, const View& view) {
  return std::accumulate(map.values.begin(), map.values.end(), 0.0) * view.pixel() * view.pixel();
}

// Bodies of total mass 1 about the unit cube, with h even in its logarithm.
Bodies scattered(size_t count, double least_h, double most_h) {
  Random random(count);
  Bodies bodies(count);
  for (Body& body : bodies) {
    body = {{random.uniform(0, 1), random.uniform(0, 1), random.uniform(0, 1)},
            1 / static_cast<double>(count),
            least_h * std::pow(most_h / least_h, random.uniform(0, 1)),
            random.uniform(1, 2)};
  }
  return bodies;
}

Bodies lattice_of(int side) {
  Bodies lattice;
  for (int i = 0; i < side * side * side; ++i) {
    const std::array place{i % side, i / side % side, i / side / side};
    lattice.push_back({Vec3{place[0], place[1], place[2]} / double(side), std::pow(side, -3), 1.2 / side});
  }
  return lattice;
}

std::vector<Quat> rotations_of_a_cube() {
  std::vector<Quat> rotations;
  for (const Quat& facing : {turn(0, {1, 0, 0}), turn(90, {1, 0, 0}), turn(180, {1, 0, 0}), turn(270, {1, 0, 0}),
                             turn(90, {0, 1, 0}), turn(270, {0, 1, 0})}) {
    for (const int roll : {0, 90, 180, 270}) rotations.push_back(turn(roll, {0, 0, 1}) * facing);
  }
  return rotations;
}

void check_against(const Map& map, const Values& exact, Mode mode) {
  check_accuracy(map, exact, mode);
  CHECK(*std::ranges::min_element(map.values) >= 0);
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("faces: a box with unequal sides keeps its mass in all 24 views along its axes") {
  Studio studio(scattered(1500, 0.06, 0.15));
  for (const Quat& rotation : rotations_of_a_cube()) {
    const View view{.center = {0.31, -7.42, 0.17},
                    .width = 1.13,
                    .rotation = rotation,
                    .size = {43, 40},
                    .z_shift = 0.29,
                    .period = {1, 0.8, 0.6}};
    INFO("quaternion ", rotation.w, ",", rotation.x, ",", rotation.y, ",", rotation.z);
    for (const Mode mode : smooth_modes()) {
      studio.compare(view, {.mode = mode}, [&](const Map& map, const Values& exact) {
        check_against(map, exact, mode);
        if (mode == Mode::project) CHECK(std::abs(mass_of(map, view) - 1) < 1e-4);
        CHECK(std::ranges::equal(map.values, exact, [](float a, double b) { return (a == 0) == (b == 0); }));
      });
    }
  }
}

TEST_CASE("faces: zooms, slabs, open axes and slices on a face match brute force") {
  const Vec3 box{1}, aside{0.31, -0.42, 0.17};
  const std::vector<std::pair<std::string, View>> views{
      {"whole", {.center = aside, .size = {48, 48}, .period = box}},
      {"wide", {.center = aside, .width = 1.9, .size = {71, 40}, .period = box}},
      {"a little zoomed", {.center = aside, .width = 0.93, .size = {41, 67}, .period = box}},
      {"zoomed on a corner of the file's box", {.width = 0.3, .size = {24, 24}, .period = box}},
      {"a slab over a face", {.width = 1.1, .size = {40, 40}, .z_shift = 0.4, .depth = 0.5, .period = box}},
      {"on the near face", {.center = aside, .size = {40, 40}, .z_shift = 0.5, .period = box}},
      {"on the far face", {.size = {40, 40}, .z_shift = -0.5, .period = box}},
      {"open along x", {.center = Vec3{0.5}, .width = 0.9, .size = {37, 51}, .period = {0, 1, 1}}},
      {"open along the rays", {.center = Vec3{0.5}, .size = {40, 40}, .z_shift = 0.45, .period = {1, 1, 0}}},
      {"turned", {.width = 0.9, .rotation = turn(3, {0, 0, 1}), .size = {40, 40}, .period = box}},
      {"in perspective", {.width = 0.9, .size = {40, 40}, .period = box, .perspective = 30}},
      {"tiled", {.width = 1.2, .size = {40, 40}, .period = box, .tile = true}},
  };
  for (const Bodies& bodies :
       {scattered(3000, 0.06, 0.12), scattered(110'000, 0.008, 0.06)}) {  // Round, and separable.
    Studio studio(bodies);
    for (const auto& [name, view] : views) {
      INFO(name, ", ", bodies.size(), " bodies");
      if (bodies.size() > 3000 && name != "wide" && name != "on the near face") continue;  // Brute force is slow.
      for (const Mode mode : smooth_modes()) studio.check(view, {.mode = mode});
    }
  }
}

TEST_CASE("faces: portions add up to the whole, and a mean is that of the wrapped kernels") {
  Studio studio(scattered(2000, 0.06, 0.15));
  const View view{.center = {0.2, 0.9, 0.4}, .width = 1.21, .size = {40, 37}, .z_shift = 0.48, .period = Vec3{1}};
  Bodies weighted = studio.bodies();
  for (Body& body : weighted) body.mass *= body.value;
  for (const Mode mode : smooth_modes()) {
    const Values mass = exact_map(studio.bodies(), view, mode);
    Values mean = exact_map(weighted, view, mode);
    for (size_t i = 0; i < mean.size(); ++i) mean[i] = mass[i] > 0 ? mean[i] / mass[i] : 0;
    studio.draw({view, {{.mode = mode, .quantity = "density"}}}, [&](const Map& map) {
      check_accuracy(map, mean, mode);
      CHECK(std::ranges::equal(map.values, mass, [](float a, double b) { return std::isnan(a) == (b == 0); }));
    });

    Renderer renderer(world(), Backend::automatic);
    std::vector<ValueMap> first, rest;
    renderer.draw(studio.shard(), {view, {{.mode = mode}}, {0, 0.3}}, first);
    renderer.draw(studio.shard(), {view, {{.mode = mode}}, {0.3, 1}}, rest);
    if (!world().is_master()) continue;
    first[0].merge(rest[0]);
    check_against(first[0].finish(), mass, mode);
  }
}

TEST_CASE("faces: a file that is streamed wraps as one that is loaded") {
  const auto snapshot = plant({part_of(scattered(2000, 0.06, 0.15))});
  const View view{.center = {0.2, 0.9, 0.4}, .width = 1.21, .size = {40, 37}, .z_shift = 0.48, .period = Vec3{1}};
  for (const Mode mode : smooth_modes()) {
    std::vector<ValueMap> maps;
    Renderer(world(), Backend::simd).stream(*snapshot, {}, {view, {{.mode = mode}}}, maps);
    if (world().is_master()) check_against(maps[0].finish(), exact_map(bodies_of(*snapshot), view, mode), mode);
  }
}

TEST_SUITE_END();

TEST_CASE("faces: one particle at a face or a corner keeps its mass and shape, from a point to 100 boxes wide") {
  for (const double h : {0.0, 0.01, 0.3, 1.0, 1.6, 2.3, 3.0, 5.1, 8.1, 9.0, 16.3, 26.0, 50.0, 3000.0}) {
    for (const Vec3 inward : {Vec3{0, 9.2, 0}, Vec3{0.13, 0.61, 0}, Vec3{1.7, 2.9, 0}}) {
      const Vec3 period{31.37, 24.6, 40};
      Studio studio(Bodies{{.position = inward - Vec3{period.x / 2, period.y / 2, 0}, .mass = 3, .h = h}});
      INFO("h ", h, ", ", inward.x, " from the face");
      const View view{.width = 37, .size = {37, 30}, .period = period};
      const auto check_mass = [&](const Map& map) { CHECK(std::abs(mass_of(map, view) / 3 - 1) < 1e-4); };
      if (h > 50 ||
          (h == 0 && inward.x == 0)) {  // Too many images for brute force, or as near to one face as the other.
        studio.draw({view, {{.mode = Mode::project}}}, check_mass);
        continue;
      }
      studio.compare(view, {.mode = Mode::project}, [&](const Map& map, const Values& exact) {
        CHECK(errors_of(map, exact).l1 <= 0.06);  // As docs/values.md states.
        check_mass(map);
      });
    }
  }
}

TEST_CASE("faces: a kernel keeps its mass wherever it lies, in a box of any shape and of however few pixels") {
  Random random(11);
  const auto spread = [&](double low, double high) { return low * std::pow(high / low, random.uniform(0, 1)); };
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3 period{spread(0.3, 40), spread(0.3, 40), 1};
    const Vec3 position = period * Vec3{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), 0};
    const double h = trial % 4 == 0 ? spread(20, 1e5) : spread(0.5, 20);
    INFO("trial ", trial, ": h ", h, " in a box of ", period.x, " by ", period.y, " pixels");
    const View view{.width = 41, .size = {41, 42}, .period = period};
    Studio(Bodies{{.position = position, .h = h}}).draw({view, {{.mode = Mode::project}}}, [&](const Map& map) {
      CHECK(std::abs(mass_of(map, view) - 1) < 1e-4);
    });
  }
}

TEST_CASE("faces: a uniform box is flat to its corners, and a pixel on its edge holds what lies inside") {
  const Bodies one_wide_kernel{{.position = {0.1, 0.2, 0.3}, .h = 40}};
  for (const Bodies& bodies : {lattice_of(12), lattice_of(48), one_wide_kernel}) {
    Studio studio(bodies);
    for (const auto& [pixels, width] : {std::pair{19, 1.0}, {131, 1.0}, {47, 1.234}, {200, 1.07}}) {
      const View view{.width = width, .size = {pixels, pixels}, .z_shift = 0.49, .period = Vec3{1}};
      const auto cover = [&](size_t pixel) {
        const double middle = static_cast<double>(pixel) + 0.5 - view.size.width / 2.0;
        return std::clamp(0.5 / view.pixel() - std::abs(middle) + 0.5, 0.0, 1.0);
      };
      for (const Mode mode : smooth_modes()) {
        INFO(bodies.size(), " bodies on ", pixels, " pixels");
        studio.draw({view, {{.mode = mode}}}, [&](const Map& map) {
          double worst = 0;
          for (size_t i = 0; i < map.values.size(); ++i)
            worst = std::max(worst, std::abs(map.values[i] - cover(i % view.size.width) * cover(i / view.size.width)));
          CHECK(worst < 0.01);  // The spline's own sum over a lattice ripples by 0.4%.
          if (mode == Mode::project) CHECK(std::abs(mass_of(map, view) - 1) < 1e-4);
        });
      }
    }
  }
}

TEST_CASE("faces: a lattice is the same at the corners of its box as between its tiles") {
  Studio studio(lattice_of(12));
  for (const int pixels : {48, 192}) {  // On the picture's own level, and on a coarser one.
    View view{.center = {0.013, 0.021, 0}, .size = {pixels, pixels}, .period = Vec3{1}, .tile = true};
    std::vector<float> tiled;
    studio.draw({view, {{.mode = Mode::project}}}, [&](const Map& map) { tiled = map.values; });
    view.tile = false;
    studio.draw({view, {{.mode = Mode::project}}}, [&](const Map& map) {
      // A default picture of a glass stretches a range of 0.4% over all its colours.
      CHECK(std::ranges::equal(map.values, tiled, [](float a, float b) { return std::abs(a - b) < 1e-3; }));
    });
  }
}

TEST_CASE("faces: a slice beyond the box is empty") {
  Studio(lattice_of(4))
      .draw({{.size = {9, 9}, .z_shift = 0.51, .period = Vec3{1}}, {{.mode = Mode::slice}}},
            [](const Map& map) { CHECK(map.values == std::vector<float>(81)); });
}

}  // namespace
}  // namespace hubble::test
