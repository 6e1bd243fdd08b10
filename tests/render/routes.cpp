// The other ways to a map: in portions, straight from the file, and when a GPU will not do.
#include <cstdlib>
#include <numeric>

#include "dataset/samples/box.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

const View view{.width = 1.8, .rotation = turn(21, {1, 2, 3}), .size = {59, 59}};

double sum_of(const Map& map) { return std::accumulate(map.values.begin(), map.values.end(), 0.0); }

TEST_SUITE_BEGIN("ranks");

TEST_CASE("portions merge into the exact map") {
  Studio studio(box_sample(20'000));
  Renderer renderer(world(), Backend::automatic);
  for (const Mode mode : all_modes()) {
    INFO(std::string(info_of(mode).name));
    std::vector<ValueMap> whole, more;
    renderer.draw(studio.shard(), {view, {{.mode = mode}}, {0, 0.0004}}, whole);
    for (const Portion portion : {Portion{0.0004, 0.3}, Portion{0.3, 1}}) {
      renderer.draw(studio.shard(), {view, {{.mode = mode}}, portion}, more);
      whole[0].merge(more[0]);
    }
    if (world().is_master()) check_accuracy(whole[0].finish(), exact_map(studio.bodies(), view, mode), mode);
  }
}

TEST_CASE("a streamed frame matches brute force") {
  const auto snapshot = box_sample(70'001);
  Interaction frame{view};
  for (const Mode mode : all_modes()) frame.layers.push_back({.mode = mode});
  std::vector<ValueMap> maps;
  const Box bounds = Renderer(world(), Backend::simd).stream(*snapshot, {}, frame, maps);
  CHECK(largest(bounds.size()) == doctest::Approx(1).epsilon(1e-3));
  REQUIRE(maps.size() == modes().size());
  for (size_t i = 0; i < maps.size() && world().is_master(); ++i) {
    INFO(std::string(modes()[i].name));
    check_accuracy(maps[i].finish(), exact_map(bodies_of(*snapshot), view, frame.layers[i].mode), frame.layers[i].mode);
  }
}

TEST_SUITE_END();

TEST_CASE("a portion is a fair sample, as bright as the whole") {
  // Sorted by x, so that a prefix of the file would not be fair.
  Bodies bodies = bodies_of(*box_sample(200'000));
  std::ranges::sort(bodies, {}, [](const Body& body) { return body.position.x; });
  const View coarse{.size = {3, 3}};
  const Values exact = exact_map(bodies, coarse, Mode::los);
  Studio(bodies).draw({coarse, {{.mode = Mode::los}}, {0, 0.05}}, [&](const Map& map) {
    CHECK(sum_of(map) * coarse.pixel() * coarse.pixel() == doctest::Approx(1).epsilon(0.002));
    CHECK(errors_of(map, exact).l1 < 0.03);  // Drawing 10,000 at random would give 0.024.
  });
}

TEST_CASE("the modes keep their released names and order") {
  const std::array released{"max", "los", "nearest", "project", "slice"};
  for (size_t i = 0; i < released.size(); ++i) CHECK((info_of(modes()[i].mode).name == released[i]));
}

TEST_CASE("only what the file stores can be streamed") {
  const SnapshotInfo info = box_sample(1000)->info();
  CHECK(Renderer::can_stream(info, {view, {{.mode = Mode::max}}}, {}));
  CHECK(Renderer::can_stream(info, {view, {{.mode = Mode::los, .quantity = "vlos"}}}, {}));
  CHECK_FALSE(Renderer::can_stream(info, {view, {{.mode = Mode::max}}}, {.resmooth = true}));
  CHECK_FALSE(Renderer::can_stream(info, {view, {{.mode = Mode::max, .quantity = "metals"}}}, {}));
}

TEST_CASE("an endless tiling is refused, and the next frame is whole") {
  Studio studio(box_sample(2'000));
  Renderer renderer(world(), Backend::simd);
  std::vector<ValueMap> maps;
  const View endless{.width = 1e5, .depth = 1e5, .period = Vec3{1}, .tile = true};
  CHECK(contains(error_of([&] { renderer.draw(studio.shard(), {endless, {{}}}, maps); }), "lower the width"));
  renderer.draw(studio.shard(), {view, {{}}}, maps);
  check_accuracy(maps[0].finish(), exact_map(studio.bodies(), view, Mode::max), Mode::max);
}

TEST_CASE("without a GPU, naming it is an error; a full one draws in turns") {
  if (!have(available_backends().back() == Backend::cuda, "a GPU")) {
    CHECK(contains(error_of([] { Renderer(world(), Backend::cuda); }), "--backend auto"));
    return;
  }
  Studio studio(box_sample(20'000));
  Renderer renderer(world(), Backend::cuda);
  std::vector<ValueMap> maps;
  setenv("HUBBLE_GPU_BYTES", "1e5", 1);
  renderer.draw(studio.shard(), {view, {{}}}, maps);
  unsetenv("HUBBLE_GPU_BYTES");
  CHECK(renderer.backend() == Backend::cuda);
  check_accuracy(maps[0].finish(), exact_map(studio.bodies(), view, Mode::max), Mode::max);
}

// Centres outside the picture do not count as in view, so all of these kernels are round.
TEST_CASE("a GPU draws more round kernels than its queue holds") {
  if (!have(available_backends().back() == Backend::cuda, "a GPU")) return;
  constexpr int kinds = 7, copies = 100'000;  // The queue holds 2^19.
  Bodies few, many;
  for (int kind = 0; kind < kinds; ++kind) {
    few.push_back({.position = {-21, 5.0 * kind - 15, 0.3 * kind}, .mass = copies, .h = 2 + 0.4 * kind});
    many.insert(many.end(), copies, {.position = few.back().position, .h = few.back().h});
  }
  Studio of_few(few), of_many(many);
  Renderer scalar(world(), Backend::scalar), gpu(world(), Backend::cuda);
  for (const Mode mode : smooth_modes()) {
    const Interaction frame{{.width = 40, .size = {40, 50}}, {{.mode = mode}}};
    std::vector<ValueMap> expected, maps;
    scalar.draw(of_few.shard(), frame, expected);
    gpu.draw(of_many.shard(), frame, maps);
    const std::vector<float> values = expected[0].finish().values;
    CHECK(errors_of(maps[0].finish(), {values.begin(), values.end()}).l1 < 1e-5);
  }
}

TEST_CASE("a GPU's tiles match the scalar back end where cells are full") {
  if (!have(available_backends().back() == Backend::cuda, "a GPU")) return;
  Shard shard(world(), box_sample(20'000'000));
  Renderer scalar(world(), Backend::scalar), gpu(world(), Backend::cuda);
  for (const View& large : {View{.width = 2, .rotation = view.rotation, .size = {640, 600}},
                            View{.width = 1.13, .size = {640, 600}, .period = Vec3{1}},
                            View{.width = 0.1, .size = {300, 200}, .period = Vec3{1}, .perspective = 0.4}}) {
    for (const Mode mode : all_modes()) {
      for (const char* quantity : {"", "h"}) {
        INFO("width ", large.width, ", mode ", std::string(info_of(mode).name), " ", std::string(quantity));
        std::vector<ValueMap> expected, maps;
        scalar.draw(shard, {large, {{.mode = mode, .quantity = quantity}}}, expected);
        gpu.draw(shard, {large, {{.mode = mode, .quantity = quantity}}}, maps);
        Values exact;
        for (const float value : expected[0].finish().values) exact.push_back(std::isnan(value) ? 0 : value);
        check_accuracy(maps[0].finish(), exact, mode);
        if (large.width == 2 && *quantity == 0 && info_of(mode).is_weighted)
          CHECK(errors_of(maps[0].finish(), exact).total < 1e-5);
      }
    }
  }
}

}  // namespace
}  // namespace hubble::test
