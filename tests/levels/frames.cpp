// Frames with a Detail, against the exact frames that the tests of render/ hold to brute force.
#include <chrono>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <thread>

#include "core/random.hpp"
#include "dataset/samples/box.hpp"
#include "render/renderer.hpp"
#include "support/planted.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

using test::world;

// Each rank merges its own, and needs some ten blocks to choose from.
size_t count() { return size_t{240'000} * world().size(); }
uint64_t detail() { return count() / 6; }

const View turned{.center = {0.1, 0, 0.2},
                  .width = 1.9,
                  .rotation = glm::angleAxis(0.6, glm::normalize(Vec3{1, 2, 0.5})),
                  .size = {61, 53},
                  .period = Vec3{1}};

// Twenty clumps in an even medium, a third of them gas. `heat` is smooth but for some noise, and `charge` has both
// signs.
std::shared_ptr<const Snapshot> clumps(double length = 1, double mass = 1, Vec3 origin = Vec3{0}) {
  const bool doubles = length != 1 || origin != Vec3{0};
  std::vector<test::PlantedPart> parts{{Family::gas, doubles}, {Family::dark, doubles}};
  Random random(5);
  const auto anywhere = [](Random& from) { return Vec3{from.uniform(), from.uniform(), from.uniform()} - 0.5; };
  for (size_t i = 0; i < count(); ++i) {
    Random of_clump(6, i % 20);
    const double r = 0.1 * random.uniform();
    const bool is_clumped = random.uniform() < 0.6;
    const Vec3 at = wrap(is_clumped ? anywhere(of_clump) + r * random.direction() : anywhere(random), Vec3{1});
    const double density = 0.4 + (is_clumped ? 0.024 / (r * r) : 0);
    test::PlantedPart& part = parts[i % 3 == 0 ? 0 : 1];
    part.add(origin + length * at, random.uniform(0.5, 1.5) / count(),
             Vec3{at.y, -at.x, at.x} + 0.3 * random.direction());
    part.columns["mass"].back() *= mass;
    part.columns["density"].push_back(density);
    part.columns["h"].push_back(length * std::cbrt(1 / (count() * density)));
    part.columns["heat"].push_back(i % 1000 == 0 ? NAN : 2 + at.x + 0.3 * random.normal());
    part.columns["charge"].push_back(i % 7 == 0 ? -1 : 1);
  }
  return test::plant(std::move(parts), doubles ? Vec3{0} : Vec3{1});
}

// All but `likeness` and `drawn` are 0 on a worker.
struct Outcome {
  Likeness likeness;
  uint64_t drawn = 0;
  double l1 = 0;            // Over the pixels that have a value in both maps.
  double total = 0;         // The relative error of their sum.
  double peak = 0;          // That of the largest.
  double l1_with_gaps = 0;  // With 0 for an empty pixel, which is what a frame estimates.
};

class Trial {
 public:
  Trial(std::shared_ptr<const Snapshot> snapshot, Backend backend)
      : shard_(world(), std::move(snapshot)), renderer_(world(), backend) {}

  Outcome of(Interaction interaction, Detail asked = {detail()}, size_t layer = 0) {
    std::vector<ValueMap> exact, maps;
    renderer_.draw(shard_, interaction, exact);
    interaction.detail = asked;
    renderer_.draw(shard_, interaction, maps);
    Outcome outcome{maps[layer].likeness(), world().reduced(renderer_.times().particles, Reduction::sum)};
    if (!world().is_master()) return outcome;
    const Map truth = exact[layer].finish(), map = maps[layer].finish();
    double size = 0, peak = 0, true_peak = 0, missed = 0, invented = 0;
    for (int i = 0; i < static_cast<int>(truth.values.size()); ++i) {
      const double value = map.value(i, 0), true_value = truth.value(i, 0);
      if (std::isnan(value) && !std::isnan(true_value)) missed += std::abs(true_value);
      if (std::isnan(true_value) && !std::isnan(value)) invented += std::abs(value);
      if (std::isnan(value) || std::isnan(true_value)) continue;
      size += std::abs(true_value);
      outcome.l1 += std::abs(value - true_value);
      outcome.total += value - true_value;
      peak = std::max(peak, value);
      true_peak = std::max(true_peak, true_value);
    }
    return {outcome.likeness,
            outcome.drawn,
            outcome.l1 / size,
            std::abs(outcome.total) / size,
            std::abs(peak / true_peak - 1),
            (outcome.l1 + missed + invented) / (size + missed)};
  }

  Shard& shard() { return shard_; }

 private:
  Shard shard_;
  Renderer renderer_;
};

// The fastest CPU back end, and the GPU if there is one.
void on_each_back_end(const std::function<void(Trial&)>& check) {
  static const std::shared_ptr<const Snapshot> snapshot = clumps();
  for (const Backend backend : {Backend::simd, Backend::cuda}) {
    if (backend == Backend::cuda && !test::have(available_backends().back() == backend, "a GPU")) continue;
    INFO("back end ", std::string(name_of(backend)));
    Trial trial(snapshot, backend);
    check(trial);
  }
}

void check_merged(const Outcome& outcome, double most_l1) {
  CHECK(outcome.likeness.is_merged);
  CHECK(outcome.drawn <= detail());
  CHECK(outcome.drawn > detail() / 2);
  CHECK(outcome.l1 <= most_l1);
}

void check_estimate(const Outcome& outcome) {
  REQUIRE(outcome.likeness.error);
  if (!world().is_master()) return;
  CHECK(*outcome.likeness.error < 2 * outcome.l1_with_gaps);
  CHECK(*outcome.likeness.error > outcome.l1_with_gaps / 2);
}

// A `quick` frame of as many particles.
double l1_of_subset(Trial& trial, const Interaction& interaction) {
  Trial other({std::shared_ptr<void>(), &trial.shard().snapshot()}, Backend::simd);
  const test::Messages quiet;
  const Outcome outcome = other.of(interaction, {.count = detail(), .memory = 1});
  CHECK(outcome.likeness.share < 1);
  return outcome.l1;
}

}  // namespace

TEST_SUITE("ranks") {
  TEST_CASE("merged particles keep the mass, beat a subset, and know their error") {
    on_each_back_end([](Trial& trial) {
      for (const Mode mode : {Mode::los, Mode::project, Mode::slice}) {
        INFO("mode ", std::string(info_of(mode).name));
        const Interaction interaction{turned, {{.mode = mode}}};
        const Outcome outcome = trial.of(interaction);
        const double of_subset = l1_of_subset(trial, interaction);
        check_merged(outcome, (mode == Mode::project ? 0.5 : 0.9) * of_subset);
        check_estimate(outcome);
        if (mode != Mode::slice) CHECK(outcome.total < 1e-6);
      }
    });
  }

  TEST_CASE("a detail that covers what is in view gives the exact map, in every mode") {
    View zoom = turned;
    zoom.width = zoom.depth = 0.1;
    zoom.center = {0.5, 0.49, -0.5};
    on_each_back_end([&](Trial& trial) {
      for (const ModeInfo& mode : modes()) {
        for (const auto& [view, asked] : {std::pair{turned, count()}, {zoom, count() / 2}}) {
          const Outcome outcome = trial.of({view, {{.mode = mode.mode}}}, {asked});
          CHECK(outcome.likeness.is_exact());
          CHECK(outcome.likeness.error == 0);
          CHECK(outcome.l1 < 1e-5);  // A GPU adds in any order.
        }
      }
    });
  }

  TEST_CASE("max keeps its peak, and nearest thins all regions alike") {
    on_each_back_end([](Trial& trial) {
      for (const char* quantity : {"", "heat", "vx"}) {
        const Outcome outcome = trial.of({turned, {{.mode = Mode::max, .quantity = quantity}}});
        check_merged(outcome, 0.15);
        CHECK(outcome.peak == 0);
        check_estimate(outcome);
      }
      const Outcome nearest = trial.of({turned, {{.mode = Mode::nearest, .quantity = "heat"}}});
      CHECK(nearest.likeness.is_merged);
      CHECK(nearest.drawn == doctest::Approx(detail()).epsilon(0.01));
      CHECK(nearest.l1 <= 0.17);  // Its noise, at worst.
      check_estimate(nearest);
      check_merged(trial.of({turned, {{.mode = Mode::max, .quantity = "vlos"}}}), 0.4);
    });
  }

  TEST_CASE("means, deviations, weights, sums and cuts are merged for the layer that reads them") {
    const Selection hot{.cuts = {{"heat", Comparison::greater, 2}}};
    on_each_back_end([&](Trial& trial) {
      for (Layer layer :
           {Layer{.quantity = "heat"}, Layer{.quantity = "vlos"}, Layer{.quantity = "speed", .weight = "density"},
            Layer{.quantity = "heat", .statistic = Statistic::std},
            Layer{.quantity = "vlos", .statistic = Statistic::std}, Layer{.weight = "heat"}, Layer{.amount = "charge"},
            Layer{hot}}) {
        INFO(layer.quantity, " ", layer.weight, " ", layer.amount, " ", static_cast<int>(layer.statistic));
        layer.mode = Mode::project;
        const Interaction interaction{.view = turned, .layers = {layer}, .rest_velocity = {0.1, 0, 0.2}};
        const Outcome outcome = trial.of(interaction);
        check_merged(outcome, 0.9 * l1_of_subset(trial, interaction));
        if (layer.quantity.empty()) CHECK(outcome.total < 1e-6);
        check_estimate(outcome);
      }
    });
  }

  TEST_CASE("the few particles that a cut leaves are drawn as they are, without reading the others") {
    on_each_back_end([](Trial& trial) {
      const Outcome outcome = trial.of({turned, {{{.cuts = {{"heat", Comparison::greater, 2.8}}}, Mode::los}}});
      CHECK(outcome.drawn <= detail());
      CHECK(outcome.l1 < 1e-5);
    });
  }

  TEST_CASE("layers share the detail") {
    on_each_back_end([](Trial& trial) {
      const Interaction both{turned, {{{{Family::gas}}, Mode::project}, {{{Family::dark}}, Mode::project}}};
      for (const size_t layer : {0, 1}) {
        const Outcome outcome = trial.of(both, {detail()}, layer);
        check_merged(outcome, 0.1);
        CHECK(outcome.total < 1e-6);
      }
    });
  }

  TEST_CASE("no block is missed through faces, in perspective, in a tiling or under a plugin") {
    const View along_z{.center = {0.3, 0.2, 0.45}, .size = {60, 60}, .period = Vec3{1}};
    View from_inside = turned, tiled = turned;
    from_inside.perspective = 0.8;
    tiled.tile = true;
    tiled.depth = 0.6;
    const std::vector<Layer> layers{{.mode = Mode::project}};
    on_each_back_end([&](Trial& trial) {
      for (const Interaction& interaction :
           {Interaction{along_z, layers}, Interaction{from_inside, layers}, Interaction{tiled, layers},
            Interaction{.view = turned, .layers = layers, .plugins = {"lens zoom=2"}},
            Interaction{.view = turned, .layers = layers, .plugins = {"select radius=0.45"}}}) {
        const Outcome outcome = trial.of(interaction);
        check_merged(outcome, 0.12);
        CHECK(outcome.total < 0.01);  // Merged particles cross the edges whole.
      }
      check_merged(trial.of({.view = turned, .layers = layers, .plugins = {"spin axis=z"}}), 0.3);
    });
  }

  TEST_CASE("a random subset stands in where turning the view would change the levels") {
    on_each_back_end([](Trial& trial) {
      const Selection receding{.cuts = {{"vlos", Comparison::greater, -9}}};
      const Outcome outcome = trial.of({turned, {{receding, Mode::los}}});
      CHECK_FALSE(outcome.likeness.is_merged);
      CHECK(outcome.likeness.is_final);
      CHECK(outcome.drawn == doctest::Approx(detail()).epsilon(0.01));
      CHECK(outcome.total < 0.01);
    });
  }

  TEST_CASE("a frame that does not wait has a subset until its levels are built") {
    Trial trial(clumps(), Backend::simd);
    const auto draw = [&] { return trial.of({turned, {{.mode = Mode::los}}}, {.count = detail(), .waits = false}); };
    Outcome outcome = draw();
    for (; !outcome.likeness.is_final; outcome = draw()) {
      CHECK_FALSE(outcome.likeness.is_merged);
      CHECK(outcome.total < 0.01);
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    CHECK(outcome.likeness.is_merged);
    CHECK(outcome.total < 1e-6);
    check_estimate(outcome);
  }

  TEST_CASE("the estimated error follows a zoom and a change of detail") {
    Trial trial(clumps(), Backend::simd);
    Interaction interaction{turned, {{.mode = Mode::project}}};
    for (const auto& [width, asked] :
         {std::pair{1.9, detail()}, {1.8, detail()}, {1.9, 3 * detail()}, {0.4, detail()}}) {
      interaction.view.width = width;
      check_estimate(trial.of(interaction, {asked}));
    }
  }

  TEST_CASE("levels follow a column that is set again, and move apart to fit their memory") {
    Trial trial(clumps(), Backend::simd);
    const Interaction interaction{turned, {{.mode = Mode::project}}};
    trial.of(interaction);
    for (Group& group : trial.shard().groups()) group.set("mass", group.field("h"));
    const Outcome roomy = trial.of(interaction);
    CHECK(roomy.total < 1e-6);

    Trial cramped(clumps(), Backend::simd);  // Its full levels take 20 bytes for every third particle.
    const Outcome outcome = cramped.of(interaction, {.count = detail(), .memory = 4 * count() / world().size()});
    CHECK(outcome.likeness.is_merged);
    CHECK(outcome.total < 1e-6);
  }

  TEST_CASE("numbers beyond floats, and positions far from the origin, are merged as well") {
    View open = turned;
    open.period = Vec3{0};
    open.width = 2.4;  // No kernel reaches the edge.
    for (const auto& [length, mass, origin] : {std::tuple{0x1p170, 0x1p200, 0.0}, {1.0, 0x1p-200, 1e7}}) {
      View view = open;
      view.center = origin + length * open.center;
      view.width *= length;
      const Outcome outcome =
          Trial(clumps(length, mass, Vec3{origin}), Backend::simd).of({view, {{.mode = Mode::project}}});
      check_merged(outcome, 0.07);
      CHECK(outcome.total < 1e-6);
    }
  }
}

TEST_CASE("a GPU draws in turns what it cannot hold") {
  if (!test::have(available_backends().back() == Backend::cuda, "a GPU")) return;
  Shard shard(world(), box_sample(6'000'000));
  Renderer roomy(world(), Backend::cuda), cramped(world(), Backend::cuda);
  for (const ModeInfo& mode : modes()) {
    for (const uint64_t asked : {0, 3'000'000}) {
      const Interaction interaction{
          .view = turned, .layers = {{.mode = mode.mode, .quantity = "vlos"}}, .detail = {asked}};
      std::vector<ValueMap> held, ferried;
      roomy.draw(shard, interaction, held);
      setenv("HUBBLE_GPU_BYTES", "7e7", 1);  // The levels fit, and the particles do not.
      cramped.draw(shard, interaction, ferried);
      unsetenv("HUBBLE_GPU_BYTES");
      CHECK(cramped.backend() == Backend::cuda);
      const Map expected = held[0].finish(), map = ferried[0].finish();
      double size = 0, difference = 0;
      for (size_t i = 0; i < map.values.size(); ++i) {
        if (std::isnan(expected.values[i]) && std::isnan(map.values[i])) continue;
        size += std::abs(expected.values[i]);
        difference += std::abs(map.values[i] - expected.values[i]);
      }
      CHECK(difference < 1e-4 * size);  // Floats are added in another order.
    }
  }
}

}  // namespace hubble
