// The census that chooses the round kernels, against a count of every particle.
#include "render/census.hpp"

#include <cmath>

#include "dataset/samples/box.hpp"
#include "render/counting.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/gpu.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

constexpr uint64_t census_particles = 600'000;
constexpr double least_density = 3;

// A back end that notes how many particles it is asked to count.
class NotingProjector final : public Projector {
 public:
  explicit NotingProjector(Backend backend)
      : own_(backend == Backend::cuda ? make_gpu_projector(0)
                                      : std::make_unique<CpuProjector>(backend == Backend::simd)) {}

  std::string prepare(const Plan& plan, std::span<const Batch> batches) override {
    return own_->prepare(plan, batches);
  }
  SizeCounts count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) override {
    for (const Pieces& some : pieces) {
      for (const Piece& piece : some) counted += piece.count;
    }
    return own_->count(plan, batches, pieces);
  }
  void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) override {
    own_->draw(plan, batches, map);
  }

  uint64_t counted = 0;

 private:
  std::unique_ptr<Projector> own_;
};

KernelQuality quality_by_census(Shard& shard, const View& view, const Layer& layer, Projector& projector,
                                Portion portion = {}) {
  const plugin::Pipeline no_plugins;
  const Reading reading(layer, no_plugins, true);
  const Plan plan(view, layer, reading.of_quantity(), portion, no_plugins);
  std::vector<Batch> batches;
  for (SelectedGroup& some : shard.choose(layer.selection, reading.quantities()))
    plan.cut_into_pieces(batches.emplace_back(reading.batch_of(std::move(some))));
  REQUIRE(projector.prepare(plan, batches).empty());
  std::exception_ptr failure;
  const ViewCensus census = CensusTaker(plan, batches, projector).take(world(), {}, 1, failure);
  REQUIRE_FALSE(failure);
  return census.quality(reading.of_quantity());
}

KernelQuality quality_by_brute_force(const Bodies& bodies, const View& view, const Layer& layer) {
  SizeCounts counts{};
  for (const Body& body : bodies) {
    const Vec3 screen = view.rotation * (body.position - view.center);
    if (std::abs(screen.x) >= view.width / 2 || std::abs(screen.y) >= view.height() / 2) continue;
    if (info_of(layer.mode).is_in_plane && std::abs(screen.z) >= 2 * std::max(body.h, layer.least_h)) continue;
    if (!layer.selection.cuts.empty() && body.value <= least_density) continue;
    ++counts.at(SizeClasses::of(static_cast<float>(std::max(body.h, layer.least_h) / view.pixel())));
  }
  return ViewCensus(counts, counts).quality(!layer.quantity.empty());
}

std::vector<Layer> layers_for_census() {
  std::vector<Layer> layers;
  for (const char* quantity : {"", "vx"}) {
    layers.push_back({.mode = Mode::project, .quantity = quantity});
    layers.push_back({.mode = Mode::slice, .quantity = quantity, .least_h = 0.03});
    layers.push_back({{.cuts = {{"density", Comparison::greater, least_density}}}, Mode::project, quantity});
  }
  return layers;
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("a census chooses the kernels that a count of every particle chooses") {
  Studio studio(box_sample(census_particles));
  for (const Backend backend : available_backends()) {
    if (backend == Backend::scalar && world().size() > 1) continue;
    NotingProjector projector(backend);
    for (const Layer& layer : layers_for_census()) {
      int crowded = 0;
      const std::array widths{0.1, 0.38, 0.42, 0.46, 0.5, 0.56, 1.9};
      for (const double width : widths) {
        INFO(std::string(name_of(backend)), " ", std::string(info_of(layer.mode).name), " ", layer.quantity, " ",
             width);
        const View view{.width = width, .rotation = turn(25, {1, 2, 0}), .size = {500, 400}};
        const KernelQuality found = quality_by_census(studio.shard(), view, layer, projector, {0.5, 0.501});
        if (!world().is_master()) continue;
        const KernelQuality exact = quality_by_brute_force(studio.bodies(), view, layer);
        CHECK(std::ranges::equal(found.from, exact.from));
        crowded += exact.from[0] > SizeClasses::smallest_round_h ? 1 : 0;
      }
      if (world().is_master()) CHECK((0 < crowded && crowded < std::ssize(widths)));  // The widths span the limit.
    }
  }
}

TEST_CASE("one particle more than 100,000 in view ends the round kernels") {
  const View view{.width = 2, .size = {50, 50}};
  for (const size_t in_view : {100'000, 100'001}) {
    Bodies bodies = bodies_of(*box_sample(3 * in_view));
    for (size_t i = 0; i < bodies.size(); ++i) bodies[i].value = i < in_view ? 2 * least_density : 1;
    Studio studio(bodies);
    for (const Backend backend : available_backends()) {
      NotingProjector projector(backend);
      CHECK(quality_by_census(studio.shard(), view, layers_for_census()[2], projector).any() == (in_view == 100'000));
    }
  }
}

TEST_CASE("a streamed frame gets the kernels of one from cells") {
  const auto snapshot = box_sample(200'000);
  Shard shard(world(), snapshot);
  Renderer renderer(world(), Backend::simd);
  const Interaction frame{{.width = 1.9, .rotation = turn(25, {1, 2, 0}), .size = {200, 160}},
                          {{.mode = Mode::project, .quantity = "h"}, {.mode = Mode::project}, {.mode = Mode::slice}}};
  std::vector<ValueMap> streamed, from_cells;
  renderer.stream(*snapshot, {}, frame, streamed);
  renderer.draw(shard, frame, from_cells);
  for (size_t i = 0; i < frame.layers.size() && world().is_master(); ++i) {
    Values expected;
    for (const float value : from_cells[i].finish().values) expected.push_back(std::isnan(value) ? 0 : value);
    CHECK(errors_of(streamed[i].finish(), expected).l1 < 1e-4);  // Other kernels would make 1e-3 or more.
  }
}

TEST_SUITE_END();

TEST_CASE("a census counts nothing where the cells tell, and a small sample far from the limit") {
  Shard shard(world(), box_sample(census_particles));
  const View whole{.width = 1.9, .size = {500, 400}};
  const auto counted = [&](const Layer& layer) {
    NotingProjector projector(Backend::simd);
    quality_by_census(shard, whole, layer, projector);
    return projector.counted;
  };
  CHECK(counted({.mode = Mode::project}) == 0);
  const uint64_t for_slice = counted({.mode = Mode::slice, .least_h = 0.15});
  CHECK(for_slice > 0);
  CHECK(for_slice < census_particles / 8);
}

}  // namespace
}  // namespace hubble::test
