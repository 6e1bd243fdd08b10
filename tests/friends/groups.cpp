#include <hwy/targets.h>

#include <cstdlib>
#include <set>

#include "friends/linked.hpp"
#include "neighbors/smoothed.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::test {
namespace {

using space::Linking;

// Calls check(processor) for the CPU, for a GPU, and for a GPU that is so small that each rank needs several batches.
void on_each_processor(size_t count, const std::function<void(Processor)>& check) {
  check(Processor::cpu);
  if (!have(space::open_gpu_search(0, 1) != nullptr, "a GPU")) return;
  for (const uint64_t bytes : {uint64_t{1} << 30, std::max<uint64_t>(8000, 20 * count / world().size())}) {
    CAPTURE(bytes);
    setenv("HUBBLE_GPU_BYTES", std::to_string(bytes).c_str(), 1);
    const Messages messages;
    check(Processor::gpu);
    unsetenv("HUBBLE_GPU_BYTES");
    CHECK(!contains(messages.text, "instead"));
  }
}

void check_groups(const std::vector<PlantedPart>& parts, const Linking& linking, const Partition& truth) {
  CAPTURE(linking.length);
  CAPTURE(linking.period.y);
  const Loaded loaded(parts);
  on_each_processor(truth.size(), [&](Processor processor) {
    CHECK((loaded.groups(linking, processor) == truth));
    if (parts.size() == 1) CHECK((groups_of_arrays(parts[0].positions, linking, processor) == truth));
  });
}

// Returns the number of groups.
size_t check_with_brute_force(const std::vector<PlantedPart>& parts, const Linking& linking) {
  const Partition truth = groups_by_brute_force(parts, linking);
  check_groups(parts, linking, truth);
  std::set<int64_t> firsts(truth.begin(), truth.end());
  firsts.erase(space::no_group);
  return firsts.size();
}

PlantedPart scattered(size_t count, uint64_t seed, Vec3 size = Vec3{1}, Family family = Family::dark) {
  Random random(seed);
  PlantedPart part{.family = family};
  for (size_t i = 0; i < count; ++i) part.add(size * Vec3{random.uniform(), random.uniform(), random.uniform()}, 1);
  return part;
}

PlantedPart shuffled(const std::vector<Vec3>& positions, Family family = Family::dark) {
  Random random(9);
  PlantedPart part{.family = family};
  for (const Vec3 position : positions) {
    part.add(position, 1);
    std::swap(part.positions.back(), part.positions[random.below(part.size())]);
  }
  return part;
}

// Some of the points of a lattice with 16 on a side in the unit box. All their distances are exact, and many tie.
PlantedPart sparse_lattice(double share, uint64_t seed, Vec3 shift = Vec3{0}, Family family = Family::dark) {
  Random random(seed);
  std::vector<Vec3> positions;
  for (int i = 0; i < 4096; ++i) {
    if (random.uniform() < share) positions.push_back((Vec3(i & 15, i >> 4 & 15, i >> 8) + shift) / 16.0);
  }
  return shuffled(positions, family);
}

TEST_CASE("each instruction set links the same groups") {
  const std::vector parts{clumpy(1500, 1), clumpy(300, 2, Family::gas)};
  const Linking linking{0.03, Vec3{1}};
  const Partition truth = groups_by_brute_force(parts, linking);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    CHECK((Loaded(parts).groups(linking, Processor::cpu) == truth));
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("a GPU with hardly any room leaves the linking to the CPU, and says so") {
  if (!have(space::open_gpu_search(0, 1) != nullptr, "a GPU")) return;
  const std::vector parts{clumpy(300, 1)};
  setenv("HUBBLE_GPU_BYTES", "1000", 1);
  const Messages messages;
  CHECK((Loaded(parts).groups({0.05}, Processor::gpu) == groups_by_brute_force(parts, {0.05})));
  unsetenv("HUBBLE_GPU_BYTES");
  CHECK(contains(messages.text, "the CPU searches instead"));
}

TEST_CASE("left to choose, many threads link what would take a GPU several batches") {
  if (!have(space::open_gpu_search(0, 1) != nullptr, "a GPU")) return;
  const auto uses_gpu = [](Processor processor, uint64_t particles, int threads) {
    const ContextScope scope({.threads = threads});
    return gpu_for_linking(World(), processor, particles, {}) != nullptr;
  };
  setenv("HUBBLE_GPU_BYTES", "200000000", 1);
  CHECK(uses_gpu(Processor::automatic, 1'000'000, 16));
  CHECK(!uses_gpu(Processor::automatic, 9'000'000, 16));
  CHECK(uses_gpu(Processor::automatic, 9'000'000, 2));
  CHECK(uses_gpu(Processor::gpu, 9'000'000, 16));
  unsetenv("HUBBLE_GPU_BYTES");
}

TEST_SUITE("ranks") {
  TEST_CASE("groups of clumpy particles match brute force, in open, periodic and half-open boxes") {
    for (const Vec3 period : {Vec3{0}, Vec3{1}, Vec3{1, 0, 1.25}}) {
      for (const double length : {0.002, 0.06})
        CHECK(check_with_brute_force({clumpy(1503, 2)}, {length, period}) > 100);
    }
  }

  TEST_CASE("groups at the edge of percolation match brute force, with and without a least number of members") {
    const PlantedPart part = scattered(2000, 3);
    CHECK(check_with_brute_force({part}, {0.068, Vec3{1}}) > check_with_brute_force({part}, {0.068, Vec3{1}, 7}));
  }

  TEST_CASE("few particles are linked, though some ranks have none") {
    for (const size_t count : {1, 2, 3, 15, 16, 17, 33, 70}) {
      CAPTURE(count);
      check_with_brute_force({scattered(count, count)}, {0.25, Vec3{1}});
    }
    CHECK(check_with_brute_force({PlantedPart{}, scattered(9, 1, Vec3{1}, Family::gas)}, {0.25}) == 0);
  }

  TEST_CASE("a linking length may be 0, or about half the box, or more than all of it") {
    PlantedPart part = scattered(60, 4, {1, 40, 1});
    part.add(part.positions[7], 1);
    for (const double length : {0.0, 0.49, 0.5, 0.75, 1.5, 100.0}) {
      for (const Vec3 period : {Vec3{1, 0, 1}, Vec3{1, 40, 1}}) check_with_brute_force({part}, {length, period});
    }
  }

  TEST_CASE("a chain that winds through all edges and ranks is one group, and is cut where a link is missing") {
    std::vector<Vec3> chain(1400);
    for (int i = 0; i < 1400; ++i) chain[i] = glm::fract(Vec3{7, 3, 2} * (i / 1400.0));
    const Linking linking{0.006, Vec3{1}};
    CHECK(check_with_brute_force({shuffled(chain)}, linking) == 1);
    CHECK(check_with_brute_force({shuffled(chain)}, {linking.length}) > 9);
    for (const int missing : {1100, 500, 90}) chain.erase(chain.begin() + missing);
    CHECK(check_with_brute_force({shuffled(chain)}, linking) == 3);
    CHECK(check_with_brute_force({shuffled(chain)}, {linking.length, linking.period, 599}) == 1);
    CHECK(check_with_brute_force({shuffled(chain)}, {linking.length, linking.period, 600}) == 0);
  }

  TEST_CASE("pairs at exactly the linking length are friends, and are not at one rounding step less") {
    const PlantedPart part = sparse_lattice(0.2, 5);
    for (const double length : {1.0 / 16, std::sqrt(2.0) / 16}) {
      CHECK(check_with_brute_force({part}, {length, Vec3{1}}) <
            check_with_brute_force({part}, {std::nextafter(length, 0), Vec3{1}}));
    }
  }

  TEST_CASE("a caller's doubles are linked by all their digits") {
    std::vector<Vec3> positions(600);
    for (size_t i = 0; i < positions.size(); ++i)
      positions[i] = Vec3{0.2, 0.3, 0.6} * (0.1 * static_cast<double>(i % 200)) + Vec3(0, i / 200, 0);
    const Linking linking{0.07};  // Whether a step is longer is a matter of rounding.
    const Partition truth = flood_fill(positions, linking);
    REQUIRE(std::set(truth.begin(), truth.end()).size() > 50);
    REQUIRE(std::set(truth.begin(), truth.end()).size() < 550);
    on_each_processor(truth.size(),
                      [&](Processor processor) { CHECK((groups_of_arrays(positions, linking, processor) == truth)); });
  }

  TEST_CASE("double positions are linked by what floats would lose") {
    PlantedPart part{.double_positions = true};
    for (const Vec3 at : scattered(800, 6).positions) part.add(Vec3{1000} + glm::floor(at * 4096.0) * 0x1p-26, 1);
    CHECK(check_with_brute_force({part}, {0.08 * 0x1p-14}) > 100);
  }

  TEST_CASE("particles that lie periods away from the box are folded into it") {
    PlantedPart part = sparse_lattice(0.25, 7);
    for (size_t i = 0; i < part.size(); ++i) part.positions[i] += Vec3(i % 7, -static_cast<int>(i % 3), 0);
    CHECK(check_with_brute_force({part}, {1.0 / 16, Vec3{1}}) > 50);
  }

  TEST_CASE("other particles join the group of the nearest linked one, of any linked part") {
    const std::vector parts{clumpy(900, 8), clumpy(400, 9), clumpy(700, 10, Family::gas), clumpy(5, 11, Family::star)};
    for (const Vec3 period : {Vec3{0}, Vec3{1}}) check_with_brute_force(parts, {0.05, period, 3});
  }

  TEST_CASE("among linked particles that are equally near, the lowest is joined") {
    check_with_brute_force({sparse_lattice(0.3, 12), sparse_lattice(0.2, 13, {0.5, 0.5, 0}, Family::gas)},
                           {0.05, Vec3{1}});
  }

  // Pair by pair these would take minutes.
  TEST_CASE("heaps at one point and dense cores are linked, joined and kept apart") {
    constexpr size_t each = 25'000;
    constexpr double length = 0x1p-6;
    PlantedPart dark, gas{.family = Family::gas};
    Random random(14);
    Partition truth;
    for (size_t i = 0; i < each; ++i) {
      dark.add({0.25, 0.25, 0.25}, 1);
      dark.add({0.25 + length * 1.0001, 0.25, 0.25}, 1);
      dark.add({0.25, 0.25 + length, 0.25}, 1);
      dark.add(glm::fract(random.direction() * (2 * length * std::cbrt(random.uniform()))), 1);
      truth.insert(truth.end(), {0, 1, 0, 3});
    }
    check_groups({dark}, {length, Vec3{1}}, truth);
    for (size_t i = 0; i < 4 * each; ++i) gas.add({0.25 + length * (i % 2 == 0 ? 0.4 : 0.6), 0.25, 0.25}, 1);
    for (size_t i = 0; i < 4 * each; ++i) truth.push_back(i % 2 == 0 ? 0 : 1);
    CHECK((Loaded({dark, gas}).groups({length, Vec3{1}}, Processor::cpu) == truth));
  }

  TEST_CASE("a wrong linking length or position is refused on all ranks") {
    std::vector<Vec3> positions = scattered(50, 15).positions;
    for (const double length : {-1.0, infinity, std::nan("")})
      CHECK(contains(error_of([&] { groups_of_arrays(positions, {length}, Processor::cpu); }), "linking length"));
    if (world().size() > 1)
      CHECK(contains(error_of([&] { groups_of_arrays(positions, {1.0 + world().rank()}, Processor::cpu); }), "differ"));
    positions.back().y = std::nan("");
    CHECK(contains(error_of([&] { groups_of_arrays(positions, {0.1}, Processor::cpu); }), "not finite"));
  }

  TEST_CASE("linking can be cancelled") {
    const Loaded loaded({clumpy(500, 16)});
    std::stop_source stop;
    LocalContext context = LocalContext::current();
    context.stop = stop.get_token();
    const ContextScope scope(context);
    stop.request_stop();
    CHECK(!error_of([&] { loaded.groups({0.05}, Processor::cpu); }).empty());
  }
}

}  // namespace
}  // namespace hubble::test
