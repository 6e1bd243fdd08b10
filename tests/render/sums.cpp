// What is summed and how: another amount than the mass, limits on h, and standard deviations.
#include <cmath>

#include "core/random.hpp"
#include "dataset/samples/box.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

const View view{.width = 1.1, .rotation = turn(33, {2, 1, 0}), .size = {31, 27}};
const View whole_box{.size = {24, 24}, .period = Vec3{1}};

// The box, with a column "q" that is also each body's value.
struct Cloud {
  explicit Cloud(const std::function<double(const Body&, Random&)>& q) : bodies(bodies_of(*box_sample(5'000))) {
    part = part_of(bodies);
    bodies = bodies_of(*plant({part}));
    Random random(11);
    for (Body& body : bodies) part.columns["q"].push_back(body.value = q(body, random));
  }

  Bodies bodies;
  PlantedPart part;
};

// `offset` is taken from the values first, and they are then divided by `unit`.
Values exact_spread(Bodies bodies, const View& seen, Mode mode, double offset, double unit = 1) {
  if (!world().is_master()) return {};
  std::array<Values, 3> sums;
  for (Values& sum : sums) {
    sum = exact_map(bodies, seen, mode);
    for (Body& body : bodies) body.mass *= (body.value - offset) / unit;
  }
  Values spread(sums[0].size());
  for (size_t i = 0; i < spread.size(); ++i) {
    const double mean = sums[1][i] / sums[0][i];
    spread[i] = sums[0][i] > 0 ? std::sqrt(std::max(sums[2][i] / sums[0][i] - mean * mean, 0.0)) : 0;
  }
  return spread;
}

double limit_of(Mode mode) { return mode == Mode::slice ? 0.02 : mode == Mode::project ? 0.01 : 1e-3; }

Layer spread_in(Mode mode) { return {.mode = mode, .quantity = "q", .statistic = Statistic::std}; }

TEST_SUITE_BEGIN("ranks");

TEST_CASE("an amount takes the mass's place, whatever its sign") {
  Cloud cloud([](const Body&, Random& random) { return PlantedPart::single(random.uniform(-1, 4)); });
  cloud.part.columns["q"].back() = NAN;
  cloud.bodies.pop_back();
  for (Body& body : cloud.bodies) body.mass = body.value;
  Studio studio(plant({cloud.part}));
  for (const Mode mode : modes_where(&ModeInfo::is_weighted)) {
    studio.compare(
        view, {.mode = mode, .amount = "q"},
        [&](const Map& map, const Values& exact) { CHECK(errors_of(map, exact).l1 <= limit_of(mode)); }, &cloud.bodies);
  }
}

TEST_CASE("limits on h change the kernels, also of particles that lie outside the picture") {
  Studio studio(box_sample(5'000));
  Bodies bodies = studio.bodies();
  for (Body& body : bodies) body.h = std::clamp(body.h, 0.06, 0.08);
  View zoom = view;
  zoom.center = {0.12, 0, 0};
  zoom.width = 0.15;
  for (const View& seen : {whole_box, zoom}) {
    for (const Mode mode : smooth_modes()) studio.check(seen, {.mode = mode, .least_h = 0.06, .most_h = 0.08}, &bodies);
  }
}

TEST_CASE("a standard deviation keeps its mode's accuracy where the mean is 10^4 times as large") {
  const Cloud cloud([](const Body&, Random& random) { return PlantedPart::single(1e4 + random.normal()); });
  Studio studio(plant({cloud.part}));
  for (const Mode mode : modes_where(&ModeInfo::is_weighted)) {
    INFO("mode ", std::string(info_of(mode).name));
    const Values exact = exact_spread(cloud.bodies, whole_box, mode, 1e4);
    for (const bool fast : {false, true}) {
      studio.draw({.view = whole_box, .layers = {spread_in(mode)}, .tree = {.fast = fast}},
                  [&](const Map& map) { CHECK(errors_of(map, exact).l1 <= (fast ? 0.02 : limit_of(mode))); });
    }
  }
}

TEST_CASE("it does so where each pixel has a mean of its own, also streamed and in portions") {
  const Cloud cloud([](const Body& body, Random& random) {
    const double column = std::floor(24 * body.position.x);
    return PlantedPart::single(1e3 * column + random.normal());
  });
  const auto snapshot = plant({cloud.part});
  const Values exact = exact_spread(cloud.bodies, whole_box, Mode::los, 0);
  const Interaction frame{whole_box, {spread_in(Mode::los)}};
  const auto check = [&](const Map& map) { CHECK(errors_of(map, exact).l1 <= 1e-3); };
  Studio studio(snapshot);
  studio.draw(frame, check);

  Renderer renderer(world(), Backend::automatic);
  std::vector<ValueMap> streamed, merged, more;
  renderer.stream(*snapshot, {}, frame, streamed);
  renderer.draw(studio.shard(), {frame.view, frame.layers, {0, 0.4}}, merged);
  renderer.draw(studio.shard(), {frame.view, frame.layers, {0.4, 1}}, more);
  if (!world().is_master()) return;
  merged[0].merge(more[0]);
  check(streamed[0].finish());
  check(merged[0].finish());
}

TEST_SUITE_END();

TEST_CASE("equal values have no spread at all, and an empty pixel has none to show") {
  const Bodies bodies{{.position = {-0.3, 0, 0}, .mass = 0.7, .h = 0.04, .value = 12345.678},
                      {.position = {-0.29, 0, 0}, .mass = 1.9, .h = 0.05, .value = 12345.678}};
  Studio studio(bodies);
  for (const Mode mode : modes_where(&ModeInfo::is_weighted)) {
    studio.draw({{.size = {40, 21}}, {{.mode = mode, .quantity = "density", .statistic = Statistic::std}}},
                [](const Map& map) {
                  CHECK(map.at(8, 10) == 0);
                  CHECK(std::isnan(map.at(35, 10)));
                  CHECK(std::ranges::none_of(map.values, [](float value) { return value > 0; }));
                });
  }
}

TEST_CASE("the spread of values that span more than floats do is put together from its passes") {
  const Cloud cloud([](const Body&, Random& random) {
    return std::ldexp(PlantedPart::single(random.uniform(1, 2)), random.uniform() < 0.5 ? -100 : 200);
  });
  const Values exact = exact_spread(cloud.bodies, view, Mode::los, 0, 0x1p200);
  Studio(plant({cloud.part})).draw({view, {spread_in(Mode::los)}}, [&](const Map& wide) {
    REQUIRE(wide.is_wide());
    Map map{wide.size, {}, true};
    for (const double value : wide.doubles) map.values.push_back(static_cast<float>(value / 0x1p200));
    CHECK(errors_of(map, exact).l1 <= 1e-3);
  });
}

}  // namespace
}  // namespace hubble::test
