// A map with plugins is the map of particles that were transformed beforehand.
#include "ga/bulk/backend.hpp"
#include "render/renderer.hpp"
#include "support/planted.hpp"
#include "support/support.hpp"
#include "truth.hpp"

namespace hubble::plugin {
namespace {

// The view cuts through the crowd, so that cells are culled.
const View view{.center = {5, -3, 2}, .width = 1.6, .rotation = glm::normalize(Quat{4, 1, 2, 3}), .size = {96, 80}};

Shard shard_of(const Crowd& crowd) {
  test::PlantedPart part{.double_positions = true};
  for (const Particle& p : crowd) {
    if (!p.keep) continue;
    part.add(view.center + p.position, p.mass, p.velocity);
    part.columns["h"].push_back(p.h);
    part.columns["density"].push_back(p.density);
    part.columns["shown"].push_back(p.value);
  }
  return {test::world(), test::plant({part})};
}

// The L1 distance; where one particle makes a pixel, the share of pixels that differ by more than rounding.
double distance(const Map& found, const Map& expected, Mode mode) {
  double error = 0, total = 0;
  for (size_t i = 0; i < expected.values.size(); ++i) {
    const auto number = [&](const Map& map) { return std::isnan(map.values[i]) ? 0 : map.values[i]; };
    const double size = std::abs(number(expected)), difference = std::abs(number(found) - number(expected));
    error += info_of(mode).is_weighted                                       ? difference
             : difference > 1e-4 * size + (expected.empty_is_nan ? 1e-6 : 0) ? 1
                                                                             : 0;
    total += info_of(mode).is_weighted ? size : size > 0 ? 1 : 0;
  }
  return error / total;
}

void check_maps(const Specs& specs, const Truth& truth, const std::string& quantity = "") {
  static const Crowd crowd = random_crowd(40000, {Vec3{0}, 1.5}, 0.03);
  Crowd moved = crowd;
  std::ranges::for_each(moved, truth);
  Shard stored = shard_of(crowd), transformed = shard_of(moved);
  for (const Backend backend : available_backends()) {
    Renderer renderer(test::world(), backend);
    for (const ModeInfo& info : modes()) {
      const Mode mode = info.mode;
      std::vector<ValueMap> found, expected;
      renderer.draw(stored, {.view = view, .layers = {{.mode = mode}}, .plugins = specs}, found);
      const bool falls_back = backend == Backend::cuda && !Pipeline(specs, {}).without_cuda().empty();
      CHECK(renderer.backend() == (falls_back ? Backend::simd : backend));
      renderer.draw(transformed, {.view = view, .layers = {{.mode = mode, .quantity = quantity}}}, expected);
      if (!test::world().is_master()) continue;
      INFO(specs.front(), " in mode ", std::string(info.name), " on ", std::string(name_of(backend)));
      CHECK(distance(found[0].finish(), expected[0].finish(), mode) < 1e-3);
    }
  }
}

// The same particles glow and absorb. A GPU that cannot run a library must give up its planes of depth to the CPU.
void check_dimmed(const Specs& specs) {
  Shard shard = shard_of(random_crowd(10000, {Vec3{0}, 1.5}, 0.03));
  const Interaction dimmed{
      .view = view,
      .layers = {{.mode = Mode::project, .opacity = 1e-3}, {.mode = Mode::project, .absorbs = true}},
      .plugins = specs,
      .depth_planes = 8};
  std::vector<ValueMap> found, expected;
  Renderer(test::world(), Backend::scalar).draw(shard, dimmed, expected);
  for (const Backend backend : available_backends()) {
    Renderer(test::world(), backend).draw(shard, dimmed, found);
    if (!test::world().is_master()) continue;
    INFO(specs.front(), " on ", std::string(name_of(backend)));
    CHECK(distance(found[0].finish(), expected[0].finish(), Mode::project) < 1e-3);
    CHECK(distance(found[0].finish(), found[1].finish(), Mode::project) > 0.1);  // The second is not dimmed.
  }
}

TEST_SUITE("ranks") {
  TEST_CASE("every back end dims what a library has moved alike") {
    check_dimmed({library("stretch") + " axis=y"});
    if (test::have(ga::has_cuda(), "a GPU")) check_dimmed({library("redshift") + " rate=4 axis=y"});
  }

  TEST_CASE("a lensed or inverted map is that of transformed particles") {
    check_maps({"lens center=5.1,-3,2 radius=0.8 focus=5.5,-2.7,1.9"},
               [](Particle& p) { lens(p, {0.1, 0, 0}, 0.8, {0.5, 0.3, -0.1}); });
    check_maps({"lens focus=5.3,-3,2 radius=0.6"}, [](Particle& p) { glass(p, {0.3, 0, 0}, 0.6, 4, view.rotation); });
    check_maps({"lens focus=4.5,-3,2 radius=0.2 zoom=2"},
               [](Particle& p) { glass(p, {-0.5, 0, 0}, 0.2, 2, view.rotation); });
    check_maps({"invert center=5.2,-3,1.7 radius=0.6"}, [](Particle& p) { invert(p, {0.2, 0, -0.3}, 0.6); });
  }

  TEST_CASE("so is the map of a selection, and of its spin") {
    check_maps({"select normal=x"}, [](Particle& p) { p.keep = p.position.x > 0; });
    check_maps(
        {"select radius=1", "spin axis=z"},
        [](Particle& p) {
          p.keep = glm::length(p.position) < 1;
          p.value = glm::cross(p.position, p.velocity).z;
        },
        "shown");
  }

  TEST_CASE("so is the map of a chain, with or without a library") {
    check_maps({"versor translate(2*x)", "invert radius=1"}, [](Particle& p) {
      p.position.x += 2;
      invert(p, Vec3{0}, 1);
    });
    check_maps({library("stretch") + " axis=y", "invert radius=1"}, [](Particle& p) {
      p.position.y *= 4;
      invert(p, Vec3{0}, 1);
    });
    if (test::have(ga::has_cuda(), "a GPU"))
      check_maps({library("redshift") + " rate=4 axis=y"}, [](Particle& p) { p.position.y += p.velocity.y / 4; });
  }
}

}  // namespace
}  // namespace hubble::plugin
