// A GPU samples, draws and dims planes of depth by kernels of its own. Each of their routes must give the maps of the
// scalar back end, which absorption.cpp holds to the truth.
#include <cstdlib>

#include "core/random.hpp"
#include "dusty_galaxy.hpp"

namespace hubble::test {
namespace {

bool have_gpu() { return have(available_backends().back() == Backend::cuda, "a GPU"); }

// It compares every layer. Both back ends round their floats in their own way, which moves the planes a little.
class Comparison {
 public:
  explicit Comparison(std::shared_ptr<const Snapshot> snapshot) : shard_(world(), std::move(snapshot)) {}

  void check(const Interaction& interaction) {
    std::vector<ValueMap> expected, maps;
    scalar_.draw(shard_, interaction, expected);
    gpu_.draw(shard_, interaction, maps);
    CHECK(gpu_.backend() == Backend::cuda);
    for (size_t layer = 0; layer < maps.size() && world().is_master(); ++layer) {
      INFO("layer ", layer);
      const Map exact = expected[layer].finish(), map = maps[layer].finish();
      double missed = 0, total = 0, lit_in_one = 0;
      for (int row = 0; row < exact.size.height; ++row) {
        for (int column = 0; column < exact.size.width; ++column) {
          const double wanted = exact.value(column, row), got = map.value(column, row);
          lit_in_one += std::isnan(wanted) != std::isnan(got) ? 1 : 0;
          if (std::isnan(wanted + got)) continue;
          missed += std::abs(got - wanted);
          total += std::abs(wanted);
        }
      }
      REQUIRE(total > 0);
      CHECK(missed / total < 1e-3);
      CHECK(lit_in_one / static_cast<double>(exact.size.area()) < 1e-3);
    }
  }

 private:
  Shard shard_;
  Renderer scalar_{world(), Backend::scalar}, gpu_{world(), Backend::cuda};
};

// A sum, a mean and a spread of the same light, each with its own opacity.
Interaction of_all_kinds(const View& view) {
  Interaction interaction = through_dust(view);
  Layer mean = interaction.layers[0];
  mean.quantity = "density";
  mean.opacity = 0.1;
  Layer spread = mean;
  spread.statistic = Statistic::std;
  spread.opacity = 0.02;
  interaction.layers.insert(interaction.layers.begin(), {mean, spread});
  return interaction;
}

Bodies cloud(int count, uint64_t seed, double mass) {
  Random random(seed);
  Bodies bodies(count);
  for (Body& body : bodies) {
    body.position = {random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5)};
    body.mass = mass / count * std::pow(10, random.uniform(-3, 1));
    body.h = std::pow(10, random.uniform(-3.5, -1));
    body.value = 2 + body.position.z;
  }
  return bodies;
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("a GPU dims the galaxy as the scalar back end does, with any room") {
  if (!have_gpu()) return;
  const DustyGalaxy galaxy(600'000);
  Comparison comparison(plant_dusty(galaxy.light, galaxy.dust));
  const View slanted{.width = 30, .rotation = turn(60, {1, 0.2, 0}), .size = {331, 197}};
  comparison.check(of_all_kinds(slanted));
  comparison.check(of_all_kinds({.width = 8, .rotation = turn(88, {1, 0, 0}), .size = {200, 64}, .perspective = 12}));
  comparison.check(through_dust({.width = 3000, .size = {7, 5}}));  // A pixel then has nearly all particles.

  Interaction in_rounds = of_all_kinds(slanted);
  in_rounds.memory_of_planes = 12'000'000;  // That binds several ranks.
  comparison.check(in_rounds);
  Interaction hasty = through_dust(slanted);
  hasty.is_hasty = true;
  hasty.detail.count = 150'000;
  comparison.check(hasty);

  // With the first, planes are drawn a few at a time. With the second, they are also dimmed in rounds, and particles
  // are ferried. With the last, the host dims them.
  for (const char* bytes : {"2e7", "5e6", "1e5"}) {
    INFO("with ", std::string(bytes), " bytes");
    setenv("HUBBLE_GPU_BYTES", bytes, 1);
    Comparison(plant_dusty(galaxy.light, galaxy.dust)).check(of_all_kinds(slanted));
    unsetenv("HUBBLE_GPU_BYTES");
  }
}

TEST_CASE("a GPU dims kernels that cross a box's faces, tiles, and what plugins have moved") {
  if (!have_gpu()) return;
  for (const int count : {3'000, 150'000}) {  // The kernels of the first are all round.
    INFO(count, " particles");
    Comparison comparison(plant_dusty(cloud(count, 1, 1), cloud(count, 2, 2)));
    comparison.check(of_all_kinds({.width = 1.1, .size = {150, 140}, .period = Vec3{1}}));
    comparison.check(through_dust({.width = 1.6,
                                   .rotation = turn(20, {1, 1, 0}),
                                   .size = {90, 70},
                                   .depth = 1.5,
                                   .period = Vec3{1},
                                   .tile = true}));
    Interaction moved = through_dust({.width = 1.3, .size = {64, 64}});
    moved.plugins = {"lens zoom=2"};
    comparison.check(moved);
  }
}

TEST_CASE("a GPU dims light and dust that each span more decades than floats do") {
  if (!have_gpu()) return;
  PlantedPart light = part_of(cloud(4'000, 3, 1), Family::star), dust = part_of(cloud(4'000, 4, 2), Family::gas);
  for (size_t i = 0; i < 4'000; i += 2) {
    light.columns["mass"][i] *= 1e-120;
    dust.columns["mass"][i] *= 1e-120;
  }
  Comparison(plant({dust, light})).check(of_all_kinds({.width = 1.2, .size = {80, 60}}));
}

TEST_CASE("a GPU finds one negative cross-section among many") {
  if (!have_gpu()) return;
  Bodies dust = cloud(200'000, 5, 1);
  dust[77].mass = -1e-20;
  Shard shard(world(), plant_dusty(cloud(100, 6, 1), dust));
  std::vector<ValueMap> maps;
  CHECK_THROWS_WITH(Renderer(world(), Backend::cuda).draw(shard, through_dust({.width = 2}), maps),
                    doctest::Contains("negative cross-section"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace hubble::test
