// The sample that places the planes of depth, against sorting all the particles by their keys.
#include <set>

#include "core/random.hpp"
#include "render/absorption/sample.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/cpu/sifting.hpp"
#include "render/gpu.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

constexpr size_t most = 500;
const View view{.width = 2, .size = {200, 200}};

float key_for(const Body& body) {
  uint32_t bits = 0;
  for (int axis = 0; axis < 3; ++axis) bits = mixed_with(bits, static_cast<float>(body.position[axis]));
  return chance_from(bits) / static_cast<float>(body.mass);
}

// Its first sifting finds keys that are wrong by a factor, as a part of the particles might if it were no fair sample.
class Misleading final : public Projector {
 public:
  explicit Misleading(float factor) : factor_(factor) {}

  std::string prepare(const Plan& /*plan*/, std::span<const Batch> /*batches*/) override { return {}; }
  SizeCounts count(const Plan& /*plan*/, std::span<const Batch> /*batches*/,
                   std::span<const Pieces> /*pieces*/) override {
    return {};
  }
  void draw(const Plan& /*plan*/, std::span<const Batch> /*batches*/, ValueMap& /*map*/) override {}
  std::optional<std::span<const Sighting>> sift(const Plan& plan, std::span<const Batch> batches,
                                                const Sieve& sieve) override {
    found_ = sift_on_host(plan, batches, sieve);
    for (Sighting& one : found_) one.chance *= factor_;
    factor_ = 1;
    return found_;
  }

 private:
  float factor_;
  std::vector<Sighting> found_;
};

void check_sample(Bodies bodies, const View& seen,
                  const std::function<void(const std::vector<Speck>&, const Bodies&)>& check) {
  Shard shard(World(), plant({part_of(bodies)}));
  std::ranges::sort(bodies, {}, key_for);
  const Layer layer{.mode = Mode::project};
  const plugin::Pipeline plugins = plugins_of({});
  const Reading reading(layer, plugins, true);
  const Plan plan(seen, layer, false, {}, plugins);
  std::vector<Batch> batches;
  for (SelectedGroup& some : shard.choose(layer.selection, reading.quantities(), {})) {
    plan.cut_into_pieces(batches.emplace_back(reading.batch_of(std::move(some))));
  }
  std::vector<std::unique_ptr<Projector>> projectors;
  projectors.push_back(std::make_unique<CpuProjector>(true));
  for (const float factor : {1e-3F, 1e6F}) projectors.push_back(std::make_unique<Misleading>(factor));
  if (have(why_no_gpu().empty(), "a GPU")) projectors.push_back(make_gpu_projector(0));
  for (const auto& projector : projectors) {
    REQUIRE(projector->prepare(plan, batches).empty());
    const auto take_sample = [&](float hint) {
      DepthSampler sampler(most, true, hint);
      sampler.add(*projector, plan, batches, 0);
      check(sampler.finish(World()), bodies);
      return hint;
    };
    const float hint = take_sample(0);
    for (const float factor : {1.F, 0.5F, 1e6F}) take_sample(factor * hint);
  }
}

void check_lowest(const std::vector<Speck>& specks, const Bodies& by_key) {
  REQUIRE(specks.size() == most);
  std::vector<double> found, expected;
  double total = 0, estimate = 0;
  for (const Body& body : by_key) total += body.mass;
  for (size_t i = 0; i < most; ++i) {
    found.push_back(specks[i].z * view.pixel());
    expected.push_back(by_key[i].position.z);
    estimate += specks[i].amount;
  }
  std::ranges::sort(found);
  std::ranges::sort(expected);
  CHECK(std::ranges::equal(found, expected, [](double a, double b) { return std::abs(a - b) < 1e-6; }));
  CHECK(std::abs(estimate / total - 1) < 4 / std::sqrt(most));
}

Bodies crowd() {
  Random random(1);
  Bodies bodies(200'000);
  for (Body& body : bodies) {
    body = {{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5)},
            std::pow(10, random.uniform(-2, 2)),
            0.01};
  }
  return bodies;
}

TEST_CASE("a depth sample has the particles with the lowest keys, and their total") {
  check_sample(crowd(), view, check_lowest);
}

TEST_CASE("a depth sample has no particle whose kernel misses the picture, though its cell does not") {
  check_sample(crowd(), {.width = 0.3, .size = {4, 4}}, [](const std::vector<Speck>& specks, const Bodies&) {
    REQUIRE(specks.size() == most);
    const auto misses = [](const Speck& one) {
      return std::max(std::abs(one.x - 2), std::abs(one.y - 2)) > 2 + 2.001 * one.h;
    };
    CHECK(std::ranges::count_if(specks, misses) == 0);
  });
}

TEST_CASE("the copies of a tiling have chances of their own") {
  Bodies bodies = crowd();
  bodies.resize(20'000);
  for (Body& body : bodies) body.mass = 1;
  check_sample(bodies, {.width = 5, .size = {50, 50}, .period = Vec3{1}, .tile = true},
               [](const std::vector<Speck>& specks, const Bodies&) {
                 std::set<float> depths;  // The 25 copies of a particle share theirs.
                 for (const Speck& speck : specks) depths.insert(speck.z);
                 CHECK(depths.size() > 0.95 * most);
               });
}

TEST_CASE("a depth sample ends where all particles tie") {
  check_sample(Bodies(150'000, {{0.1, 0.2, 0.3}, 1, 0.01}), view,
               [](const std::vector<Speck>& specks, const Bodies&) { CHECK(specks.size() == most); });
}

}  // namespace
}  // namespace hubble::test
