#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "parallel/chunk.hpp"
#include "parallel/reduction_tree.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

constexpr std::array all_rules{Merge::sum, Merge::sum_pair, Merge::max, Merge::nearest};

struct TestMap {
  std::vector<float> first, second;

  TestMap(Merge rule, size_t pixels)
      : first(pixels, empty_value(rule)), second(plane_count(rule) == 2 ? pixels : 0, empty_value(rule)) {}
  Planes planes() { return {first, second}; }
  bool operator==(const TestMap&) const = default;
};

using Draw = std::function<float(Random&)>;

// Sums of these are exact in any order.
float whole_number(Random& random) { return static_cast<float>(random.below(2001)) - 1000; }

// Runs of lit and empty pixels, with few distinct depths so that they tie. Every fourth rank draws nothing.
TestMap map_of(int rank, Merge rule, size_t pixels, const Draw& draw) {
  TestMap map(rule, pixels);
  Random random(pixels, rank);
  for (size_t i = 0; i < pixels && (rank + pixels) % 4 != 0; ++i) {
    if (random.below(500) == 0) i += random.below(2000);
    if (i >= pixels || random.below(8) == 0) continue;
    map.first[i] = draw(random);
    if (rule == Merge::sum_pair) map.second[i] = std::abs(draw(random));
    if (rule == Merge::nearest) map.second[i] = 1 + 1e-6F * static_cast<float>(random.below(4));
  }
  return map;
}

TestMap merged_by_hand(Merge rule, size_t pixels, const Draw& draw) {
  TestMap all(rule, pixels);
  for (int rank = 0; rank < world().size(); ++rank) {
    const TestMap map = map_of(rank, rule, pixels, draw);
    for (size_t i = 0; i < pixels; ++i) {
      if (rule == Merge::sum || rule == Merge::sum_pair) all.first[i] += map.first[i];
      if (rule == Merge::sum_pair) all.second[i] += map.second[i];
      if (rule == Merge::max) all.first[i] = std::max(all.first[i], map.first[i]);
      if (rule == Merge::nearest && std::pair(map.second[i], map.first[i]) > std::pair(all.second[i], all.first[i])) {
        all.first[i] = map.first[i];
        all.second[i] = map.second[i];
      }
    }
  }
  return all;
}

TestMap reduced(ReductionTree& tree, Merge rule, size_t pixels, const Draw& draw, const TreeOptions& options) {
  TestMap map = map_of(world().rank(), rule, pixels, draw);
  tree.reduce(rule, pixels, map.planes(), options);
  return map;
}

// Relative to each pixel, or else to `scale`. Infinite for a NaN.
double worst_error(std::span<const float> values, std::span<const float> truth, double scale = 0) {
  double worst = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    const double error = values[i] == truth[i] ? 0 : std::abs((values[i] - truth[i]) / (scale > 0 ? scale : truth[i]));
    worst = std::isnan(error) ? infinity : std::max(worst, error);
  }
  return worst;
}

size_t pack(Merge rule, const TestMap& map, bool fast, Bytes& packed) {
  Bytes room(largest_packed_bytes(rule, map.first.size()));
  const std::span<const std::byte> message = pack_chunk(rule, {map.first, map.second}, fast, room);
  packed.assign(message.begin(), message.end());
  return packed.size();
}

TEST_CASE("empty pixels do not travel, and fast halves the rest") {
  Bytes packed;
  for (const Merge rule : all_rules) {
    TestMap map(rule, 32768);
    CHECK(pack(rule, map, false, packed) == 0);
    map.first[20000] = 1;
    CHECK(pack(rule, map, false, packed) < 3000);
    std::ranges::fill(map.first, 3);
    std::ranges::fill(map.second, 5);
    const auto full = static_cast<double>(pack(rule, map, false, packed));
    CHECK(static_cast<double>(pack(rule, map, true, packed)) / full < (rule == Merge::nearest ? 0.76 : 0.51));
  }
}

TEST_CASE("one 16-bit coding errs by under 0.08% at any magnitude, and keeps what it cannot code") {
  Random random(1);
  Bytes packed;
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (int trial = 0; trial < 4000; ++trial) {
    hwy::SetSupportedTargetsForTest(targets[trial % targets.size()]);
    TestMap map(Merge::max, block_pixels - random.below(100)), copy = map;
    const double top = random.uniform(-150, 129), span = random.uniform(0, 70);
    for (float& value : map.first) value = std::exp2(top - span * random.uniform()) * (random.below(2) == 0 ? 1 : -1);
    map.first[3] = 0;
    map.first[4] = empty_value(Merge::max);
    map.first[5] = std::nextafter(std::exp2(static_cast<float>(std::ceil(top))), 0.0F);
    pack(Merge::max, map, true, packed);
    merge_chunk(Merge::max, copy.planes(), packed);
    REQUIRE(worst_error(copy.first, map.first) < 8e-4);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_SUITE("ranks") {
  TEST_CASE("the tree merges every rule exactly, at any size of map and chunk") {
    ReductionTree tree(world());
    for (const Merge rule : all_rules) {
      for (const size_t pixels : {1, 255, 257, 10'007, 100'000}) {
        for (const size_t chunk_bytes :
             {size_t{pixels < 50'000 ? 1U : 20'000U}, TreeOptions{}.chunk_bytes, ~size_t{0}}) {
          const TestMap map = reduced(tree, rule, pixels, whole_number, {chunk_bytes});
          if (world().is_master()) CHECK((map == merged_by_hand(rule, pixels, whole_number)));
        }
      }
    }
  }

  TEST_CASE("fast keeps every pixel within 1%, means too, and depths exact") {
    ReductionTree tree(world());
    for (const double decades : {0.3, 12.0, 60.0}) {
      const Draw positive = [=](Random& random) { return std::pow(10, decades * random.uniform(-0.5, 0.5)); };
      for (const Merge rule : all_rules) {
        const TestMap map = reduced(tree, rule, 30'011, positive, {.fast = true});
        if (!world().is_master()) continue;
        const TestMap truth = merged_by_hand(rule, 30'011, positive);
        // A mean is the ratio of two planes, whose errors add.
        CHECK(worst_error(map.first, truth.first) + worst_error(map.second, truth.second) < 0.01);
        if (rule == Merge::nearest) CHECK((map.second == truth.second));
      }
    }
  }

  TEST_CASE("fast keeps a signed map within 1% of its largest magnitude") {
    ReductionTree tree(world());
    const TestMap map = reduced(tree, Merge::sum, 30'011, whole_number, {.fast = true});
    if (!world().is_master()) return;
    const TestMap truth = merged_by_hand(Merge::sum, 30'011, whole_number);
    CHECK(worst_error(map.first, truth.first, std::ranges::max(truth.first)) < 0.01);
  }

  TEST_CASE("any rank's failure reaches the master alone, and the next frame is right") {
    ReductionTree tree(world());
    for (int failing = 0; failing < world().size(); ++failing) {
      const auto reduce = [&] {
        TestMap map = map_of(world().rank(), Merge::nearest, 70'001, whole_number);
        if (world().rank() != failing) return tree.reduce(Merge::nearest, 70'001, map.planes());
        const Error error = environment_error("rank {} failed{:9000}", failing, "");
        tree.reduce(Merge::nearest, 70'001, {}, {}, std::make_exception_ptr(error));
      };
      CHECK(contains(error_of(reduce), fmt::format("rank {} failed", failing)) == world().is_master());
    }
    const TestMap map = reduced(tree, Merge::max, 70'001, whole_number, {});
    if (world().is_master()) CHECK((map == merged_by_hand(Merge::max, 70'001, whole_number)));
  }
}

}  // namespace
}  // namespace hubble::test
