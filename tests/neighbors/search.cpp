#include <hwy/targets.h>

#include <cstdlib>

#include "neighbors/smoothed.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::test {
namespace {

// The search works in doubles and stores floats. A symmetric density also takes h as a float, cubed.
constexpr double tolerance = 2e-6;

double kernel(double r, double h) {
  const double q = r / h;
  const double shape = q < 1 ? 1 - 1.5 * q * q + 0.75 * q * q * q : 0.25 * std::pow(2 - q, 3);
  return q < 2 ? shape / (std::numbers::pi * h * h * h) : 0;
}

Values brute_force(const PlantedPart& part, Vec3 period, const SmoothingOptions& options) {
  const size_t count = part.size(), k = std::min<size_t>(options.neighbors, count);
  const std::vector<double>& mass = part.columns.at("mass");
  Values truth{std::vector<double>(count), std::vector<double>(count)};
  std::vector<double> distances(count), sorted;
  for (size_t i = world().rank(); i < count; i += world().size()) {
    for (size_t j = 0; j < count; ++j) distances[j] = glm::length(wrap(part.positions[j] - part.positions[i], period));
    sorted = distances;
    std::ranges::nth_element(sorted, sorted.begin() + k - 1);
    const double h = truth.h[i] = sorted[k - 1] / 2;
    for (size_t j = 0; j < count; ++j) {
      if (distances[j] >= 2 * h) continue;
      const double share = options.estimator == Estimator::symmetric ? 0.5 : 0;
      truth.density[i] += (1 - share) * mass[j] * kernel(distances[j], h);
      truth.density[j] += share * mass[i] * kernel(distances[j], h);
    }
  }
  world().all_reduce(truth.h, Reduction::sum);
  world().all_reduce(truth.density, Reduction::sum);
  double largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, truth.h[i] > 0 ? truth.density[i] : 0);
  for (size_t i = 0; i < count; ++i) truth.density[i] = truth.h[i] > 0 ? truth.density[i] : largest;
  return truth;
}

void check_equal(const Values& values, const Values& truth) {
  CHECK(worst_error(values.h, truth.h) < tolerance);
  CHECK(worst_error(values.density, truth.density) < tolerance);
}

// Calls check(results) for the CPU, for a GPU, and for a GPU that is so small that each rank needs several batches.
void search_each_way(const std::vector<PlantedPart>& parts, Vec3 period, SmoothingOptions options,
                     const std::function<void(const Values&)>& check) {
  const std::shared_ptr<const Snapshot> snapshot = plant(parts);
  options.processor = Processor::cpu;
  const Values on_cpu = smoothed(world(), snapshot, period, options);
  check(on_cpu);
  if (!have(space::open_gpu_search(0, 1) != nullptr, "a GPU")) return;
  options.processor = Processor::gpu;
  const uint64_t few_bytes = std::max<uint64_t>(8000, 20 * snapshot->info().count() / world().size());
  for (const uint64_t bytes : {uint64_t{1} << 30, few_bytes}) {
    CAPTURE(bytes);
    setenv("HUBBLE_GPU_BYTES", std::to_string(bytes).c_str(), 1);
    const Messages messages;
    const Values on_gpu = smoothed(world(), snapshot, period, options);
    unsetenv("HUBBLE_GPU_BYTES");
    CHECK(!contains(messages.text, "instead"));
    CHECK((on_gpu.h == on_cpu.h));
    CHECK(worst_error(on_gpu.density, on_cpu.density) < tolerance);
    check(on_gpu);
  }
}

void check_against_brute_force(const PlantedPart& part, Vec3 period, int neighbors = 32) {
  for (const Estimator estimator : {Estimator::gather, Estimator::symmetric}) {
    CAPTURE(estimator);
    const SmoothingOptions options{neighbors, estimator};
    const Values truth = brute_force(part, period, options);
    search_each_way({part}, period, options, [&](const Values& values) { check_equal(values, truth); });
  }
}

TEST_CASE("a GPU with hardly any room leaves the search to the CPU, and says so") {
  if (!have(space::open_gpu_search(0, 1) != nullptr, "a GPU")) return;
  const PlantedPart part = clumpy(300, 1);
  setenv("HUBBLE_GPU_BYTES", "1000", 1);
  const Messages messages;
  const Values values = smoothed(world(), plant({part}), Vec3{1}, {.processor = Processor::gpu});
  unsetenv("HUBBLE_GPU_BYTES");
  CHECK(contains(messages.text, "the CPU searches instead"));
  check_equal(values, brute_force(part, Vec3{1}, {}));
}

TEST_CASE("every instruction set finds the same neighbours") {
  const PlantedPart part = clumpy(1500, 1);
  const SmoothingOptions options{32, Estimator::symmetric};
  const Values truth = brute_force(part, Vec3{1}, options);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    check_equal(smoothed(world(), plant({part}), Vec3{1}, options), truth);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_SUITE("ranks") {
  TEST_CASE("clumpy particles match brute force, in open, periodic and half-open boxes") {
    for (const Vec3 period : {Vec3{0}, Vec3{1}, Vec3{1, 0, 1.25}}) check_against_brute_force(clumpy(2003, 2), period);
  }

  TEST_CASE("any number of neighbours works") {
    for (const int neighbors : {1, 2, 17, 300}) {
      CAPTURE(neighbors);
      check_against_brute_force(clumpy(700, 3), Vec3{1}, neighbors);
    }
  }

  TEST_CASE("in a family smaller than K each particle counts once, even across periodic edges") {
    for (const size_t count : {1, 2, 3, 15, 16, 17, 31, 32, 33, 70}) {
      CAPTURE(count);
      check_against_brute_force(clumpy(count, count), Vec3{1});
    }
  }

  TEST_CASE("lattices and planes, whose distances tie") {
    for (const int layers : {1, 10}) {
      PlantedPart part;
      for (int i = 0; i < 100 * layers; ++i) part.add(glm::floor(Vec3{i % 10, i % 100 / 10.0, i / 100.0}), 1);
      check_against_brute_force(part, Vec3{10, 10, layers > 1 ? 10 : 0});
    }
  }

  TEST_CASE("heaps at one position get h = 0 and a finite density") {
    PlantedPart part = clumpy(600, 4);
    for (int i = 0; i < 900; ++i) part.add({0.25, 0.25, 0.25}, 1);
    for (int i = 0; i < 31; ++i) part.add({-0.25, 0.25, 0.25}, 1);
    check_against_brute_force(part, Vec3{1});

    PlantedPart heap;
    for (int i = 0; i < 200'000; ++i) heap.add({1, 2, 3}, 1);  // All pairs would take minutes.
    search_each_way({heap}, Vec3{0}, {32, Estimator::symmetric},
                    [](const Values& values) { CHECK(std::ranges::count(values.h, 0) == 200'000); });
  }

  TEST_CASE("equal masses, and strays and clumps that floats and one sort cannot tell apart") {
    const PlantedPart unit = clumpy(500, 12);
    PlantedPart part;
    for (const double size : {1e-7, 1.0}) {
      for (const Vec3 position : unit.positions) part.add(position * size, 3);
    }
    for (const double far : {-1e9, 1e5}) part.add({far, 1, 2}, 3);
    check_against_brute_force(part, Vec3{0});
  }

  TEST_CASE("neighbours whose distances differ by less than a float can show are told apart") {
    Random random(13);
    PlantedPart part{.double_positions = true};
    for (int i = 0; i < 1728; ++i) {
      const Vec3 site = glm::floor(Vec3{i % 12, i % 144 / 12.0, i / 144.0});
      part.add(site + glm::floor(random.direction() * 64.0) * 0x1p-28, 1);
    }
    const Values truth = brute_force(part, Vec3{12}, {});
    search_each_way({part}, Vec3{12}, {}, [&](const Values& values) {
      const auto as_float = [](double h, double exact) { return h == PlantedPart::single(exact); };
      CHECK(std::ranges::equal(values.h, truth.h, as_float));
    });
  }

  TEST_CASE("double positions keep their precision far from the origin, and huge units their range") {
    const PlantedPart unit = clumpy(800, 5);
    PlantedPart far{.double_positions = true}, huge;
    for (size_t i = 0; i < unit.size(); ++i) {
      // A float and its residual hold these exactly. A float alone has steps of 1/16 here.
      far.add(600'000.0 + glm::floor(unit.positions[i] * 0x1p26) * 0x1p-26, unit.mass(i));
      huge.add(unit.positions[i] * 1e22, unit.mass(i) * 1e35);
    }
    check_against_brute_force(far, Vec3{0});
    check_against_brute_force(huge, Vec3{0});
  }

  TEST_CASE("a family is searched as a whole, and apart from the others") {
    const PlantedPart gas = clumpy(300, 6, Family::gas), light = clumpy(500, 7), heavy = clumpy(40, 8);
    PlantedPart dark = light;
    for (size_t i = 0; i < heavy.size(); ++i) dark.add(heavy.positions[i], heavy.mass(i));
    Values truth = brute_force(gas, Vec3{1}, {});
    const Values of_dark = brute_force(dark, Vec3{1}, {});
    truth.h.insert(truth.h.end(), of_dark.h.begin(), of_dark.h.end());
    truth.density.insert(truth.density.end(), of_dark.density.begin(), of_dark.density.end());
    search_each_way({gas, light, heavy}, Vec3{1}, {}, [&](const Values& values) { check_equal(values, truth); });
  }

  TEST_CASE("h is exact in cells that were cut by density, beside another part, however the box is folded") {
    PlantedPart stored = clumpy(34'000, 10), all = stored;
    for (size_t i = 0; i < stored.size(); ++i) stored.columns["density"].push_back(static_cast<double>(1 + i % 97));
    const PlantedPart other = clumpy(3'000, 11);
    for (size_t i = 0; i < other.size(); ++i) all.add(other.positions[i], other.mass(i));
    for (const double side : {1.0, 0.9995, 0.4}) {  // The particles fit, overhang a little, and fold over each other.
      CAPTURE(side);
      const Values values = smoothed(world(), plant({stored, other}), Vec3{side}, {});
      double worst = 0;
      std::vector<double> distances(all.size());
      for (size_t i = world().rank(); i < all.size(); i += 499) {
        for (size_t j = 0; j < all.size(); ++j)
          distances[j] = glm::length(wrap(all.positions[j] - all.positions[i], Vec3{side}));
        std::ranges::nth_element(distances, distances.begin() + 31);
        worst = std::max(worst, worst_error(std::array{2 * values.h[i]}, std::array{distances[31]}));
      }
      CHECK(worst < tolerance);
    }
  }

  TEST_CASE("a deep tree gives the same on all ranks as on one, and brute force's h") {
    const PlantedPart part = clumpy(150'000, 9);
    const SmoothingOptions options{32, Estimator::symmetric};
    Values values;
    search_each_way({part}, Vec3{1}, options, [&](const Values& found) { values = found; });
    for (size_t i = world().rank(); i < part.size(); i += 1499) {
      const auto count_within = [&](double radius) {
        const auto near = [&](Vec3 other) { return glm::length(wrap(other - part.positions[i], Vec3{1})) < radius; };
        return std::ranges::count_if(part.positions, near);
      };
      CHECK(count_within(2 * values.h[i] * (1 - tolerance)) < 32);
      CHECK(count_within(2 * values.h[i] * (1 + tolerance)) >= 32);
    }
    if (world().size() == 1 || !world().is_master()) return;
    const Values alone = smoothed(World(), plant({part}), Vec3{1}, options);
    CHECK((values.h == alone.h));
    check_equal(values, alone);
  }
}

}  // namespace
}  // namespace hubble::test
