// Absorption, against analytic cases and against drawing the particles one by one in depth order.
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "dusty_galaxy.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

const View above{.width = 0.6, .size = {20, 16}};

// A square of side 1, with a lattice of bodies at each height. Their masses make a column of `column`.
Bodies sheets_at(const std::vector<double>& heights, double column) {
  constexpr int side = 16;
  Bodies bodies;
  for (const double z : heights) {
    for (int i = 0; i < side * side; ++i) {
      const int across = i % side, along = i / side;
      bodies.push_back({{(across + 0.5) / side - 0.5, (along + 0.5) / side - 0.5, z},
                        column / static_cast<double>(side * side * heights.size()),
                        1.5 / side,
                        z});
    }
  }
  return bodies;
}

std::vector<double> evenly(int count, double low, double high) {
  std::vector<double> heights(count);
  for (int i = 0; i < count; ++i) heights[i] = std::lerp(low, high, (i + 0.5) / count);
  return heights;
}

void check_everywhere(const Map& map, double expected, double tolerance) {
  const auto [least, most] = std::ranges::minmax(map.values);
  CHECK(std::abs(least / expected - 1) <= tolerance);
  CHECK(std::abs(most / expected - 1) <= tolerance);
}

double total_of(const Map& map) { return std::accumulate(map.values.begin(), map.values.end(), 0.0); }

TEST_SUITE_BEGIN("ranks");

TEST_CASE("a screen dims what lies behind it by exp(-tau), and nothing in front") {
  const auto check = [](const std::vector<double>& heights, double behind) {
    Studio studio(plant_dusty(sheets_at(heights, 1), sheets_at({0}, 1)));
    for (const double depth : {0.1, 1.0, 5.0}) {
      INFO("tau ", depth, ", with ", behind, " of the light behind");
      studio.draw(through_dust(above, depth),
                  [&](const Map& map) { check_everywhere(map, 1 - behind + behind * std::exp(-depth), 0.01); });
    }
  };
  check({-0.3}, 1);
  check({-1e-3}, 1);
  check({0.3}, 0);
  check({-40, 1e-3}, 0.5);
  check(evenly(60, -1, 0.5), 2.0 / 3);
}

TEST_CASE("a slab that glows and absorbs gives (1 - exp(-tau)) / tau of its light") {
  const Bodies slab = sheets_at(evenly(40, -0.2, 0.2), 1);
  Studio studio(plant_dusty(slab, slab));
  for (const double depth : {0.01, 1.0, 3.0, 10.0}) {
    INFO("tau ", depth);
    studio.draw(through_dust(above, depth),
                [&](const Map& map) { check_everywhere(map, -std::expm1(-depth) / depth, 0.02); });
  }
}

TEST_CASE("means and spreads are weighted by what gets through") {
  // The value is the height. Of the weight at -1 a quarter is seen, and all of that at 2.
  Studio studio(plant_dusty(sheets_at({-1, 2}, 1), sheets_at({0}, 1)));
  Interaction interaction = through_dust(above, std::log(4));
  interaction.layers[0].quantity = "density";
  studio.draw(interaction, [](const Map& map) { check_everywhere(map, 1.4, 0.005); });
  interaction.layers[0].statistic = Statistic::std;
  studio.draw(interaction, [](const Map& map) { check_everywhere(map, 1.2, 0.005); });
}

TEST_CASE("the absorber's own map is the optical depth, and a layer with no opacity is plain") {
  Shard shard(world(), plant_dusty(sheets_at({-1}, 3), sheets_at({0, 0.1}, 2)));
  Interaction interaction = through_dust(above, 0.5);
  interaction.layers.insert(interaction.layers.begin(), {interaction.layers[0].selection, Mode::project});
  std::vector<ValueMap> maps;
  Renderer(world(), Backend::automatic).draw(shard, interaction, maps);
  if (!world().is_master()) return;
  check_everywhere(maps[0].finish(), 3, 0.005);
  check_everywhere(maps[1].finish(), 3 * std::exp(-1), 0.01);
  check_everywhere(maps[2].finish(), 2, 0.005);
}

TEST_CASE("without dust in view the map is the plain one, and a negative cross-section is refused") {
  const auto draw = [](const Bodies& dust, const Interaction& interaction) {
    Shard shard(world(), plant_dusty(sheets_at(evenly(3, -1, 1), 1), dust));
    std::vector<ValueMap> maps;
    Renderer(world(), Backend::scalar).draw(shard, interaction, maps);
    return world().is_master() ? maps[0].finish().values : std::vector<float>();
  };
  const Interaction dimmed = through_dust(above), plain{above, {{dimmed.layers[0].selection, Mode::project}}};
  const Bodies aside{{{5, 0, 2}, 1, 0.1}}, clear = sheets_at({2}, 0);
  CHECK(draw(aside, dimmed) == draw(aside, plain));
  CHECK(draw(clear, dimmed) == draw(clear, plain));
  Bodies wrong = sheets_at({2}, 1);
  wrong[136].mass = -1e-9;
  CHECK_THROWS_WITH(draw(wrong, dimmed), doctest::Contains("negative cross-section"));
}

TEST_CASE("the galaxy is within 3% of its particles drawn in depth order") {
  const DustyGalaxy galaxy(30'000);
  Studio studio(plant_dusty(galaxy.light, galaxy.dust));
  const auto check = [&](const View& view, uint64_t memory = 0) {
    const Values exact = world().is_master() ? exact_dimmed_map(galaxy.light, galaxy.dust, view) : Values{};
    Interaction interaction = through_dust(view);
    interaction.memory_of_planes = memory;
    interaction.depth_planes = DepthPlanes::usual;
    studio.draw(interaction, [&](const Map& map) { CHECK(errors_of(map, exact).l1 <= 0.03); });
    if (!world().is_master()) return;
    // Without this, a map that ignored the dust might pass.
    const Values plain = exact_map(galaxy.light, view, Mode::project);
    CHECK(std::reduce(exact.begin(), exact.end()) < 0.85 * std::reduce(plain.begin(), plain.end()));
  };
  check({.width = 30, .size = {48, 48}});
  check({.width = 30, .rotation = turn(90, {1, 0, 0}), .size = {96, 32}});
  // So little memory makes it take the planes in several rounds.
  check({.width = 30, .rotation = turn(90, {1, 0, 0}), .size = {64, 24}, .perspective = 40}, 1'250'000);
}

TEST_CASE("merged particles and random subsets are dimmed as all are, and know their error") {
  const DustyGalaxy galaxy(200'000);
  Shard shard(world(), plant_dusty(galaxy.light, galaxy.dust));
  Renderer renderer(world(), Backend::automatic);
  const auto draw = [&](Portion portion, Detail detail) {
    Interaction interaction = through_dust({.width = 30, .size = {96, 96}});
    interaction.portion = portion;
    interaction.detail = detail;
    std::vector<ValueMap> maps;
    renderer.draw(shard, interaction, maps);
    return world().is_master() ? std::pair(maps[0].finish(portion.to), maps[0].likeness()) : std::pair<Map, Likeness>();
  };
  const Map exact = draw({}, {}).first, subset = draw({0, 0.5}, {}).first;
  const auto [merged, likeness] = draw({}, {.count = 60'000, .waits = true});
  if (!world().is_master()) return;
  const Values truth(exact.values.begin(), exact.values.end());
  CHECK(errors_of(subset, truth).total < 0.05);
  const double error = errors_of(merged, truth).l1;
  CHECK(likeness.is_merged);
  if (world().size() == 1) CHECK(error < 0.1);  // Ranks merge their own particles, which lie farther apart.
  CHECK(likeness.error.value_or(0) > error / 2);
  CHECK(likeness.error.value_or(0) < error * 2);
}

TEST_SUITE_END();

TEST_CASE("nothing flickers as the galaxy turns, and its planes give up their tilt") {
  DustyGalaxy galaxy(10'000);
  for (Body& grain : galaxy.dust) grain.mass /= 10;  // As in an ordinary spiral.
  Shard shard(world(), plant_dusty(galaxy.light, galaxy.dust));
  Renderer renderer(world(), Backend::automatic);
  std::vector<ValueMap> maps;
  std::vector<double> ratios;  // To the true light, which itself changes quickly.
  for (int degrees = 72; degrees <= 90; ++degrees) {
    const View view{.width = 30, .rotation = turn(degrees, {1, 0, 0}), .size = {32, 16}};
    renderer.draw(shard, through_dust(view), maps);
    if (!world().is_master()) continue;
    const Values exact = exact_dimmed_map(galaxy.light, galaxy.dust, view);
    ratios.push_back(total_of(maps[0].finish()) / std::reduce(exact.begin(), exact.end()));
  }
  for (size_t i = 1; i < ratios.size(); ++i) CHECK(std::abs(ratios[i] - ratios[i - 1]) < 0.01);
}

TEST_CASE("a canvas that has drawn planes is blank for the next frame") {
  Bodies bodies;
  Random random(5);
  for (int i = 0; i < 3000; ++i) {  // They are sparse, of all sizes, and reach over the picture's edges.
    const Vec3 place{random.uniform(-0.55, 0.55), random.uniform(-0.2, 0.2), random.uniform(-1, 1)};
    bodies.push_back({place, 1e-5, std::pow(10, random.uniform(-3.5, -1))});
  }
  Shard shard(world(), plant_dusty(bodies, bodies));
  const View view{.size = {203, 67}};
  for (const bool is_hasty : {false, true}) {
    Interaction dimmed = through_dust(view, 1e-9);
    dimmed.is_hasty = is_hasty;
    Renderer used(world(), Backend::simd), fresh(world(), Backend::simd);
    std::vector<ValueMap> maps, expected;
    for (const Mode mode : {Mode::project, Mode::los}) {
      const Interaction plain{.view = view, .layers = {{dimmed.layers[0].selection, mode}}, .is_hasty = is_hasty};
      const auto check = [&] {
        if (!world().is_master()) return;
        const std::vector<float> values = expected[0].finish().values;
        CHECK(errors_of(maps[0].finish(), {values.begin(), values.end()}).l1 < 1e-6);
      };
      fresh.draw(shard, plain, expected);
      used.draw(shard, dimmed, maps);
      if (mode == Mode::project) check();
      used.draw(shard, plain, maps);
      check();
    }
  }
}

}  // namespace
}  // namespace hubble::test
