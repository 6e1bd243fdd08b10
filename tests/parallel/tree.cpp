#include <hwy/targets.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <thread>

#include "core/random.hpp"
#include "parallel/chunk.hpp"
#include "parallel/reduction_tree.hpp"
#include "parallel/tree_shape.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

struct Kind {
  Merge rule;
  int planes;
  bool depths_tie = true;  // Between ranks.
};

std::vector<Kind> all_kinds() {
  std::vector<Kind> kinds;
  for (const Merge rule : {Merge::sum, Merge::max, Merge::nearest}) {
    for (const int planes : {1, 2, 3, 7}) kinds.push_back({rule, planes});
  }
  return kinds;
}

constexpr Kind one_sum{Merge::sum, 1}, one_maximum{Merge::max, 1}, value_and_depth{Merge::nearest, 2};

struct TestMap {
  int count;
  std::vector<float> values;

  TestMap(Kind kind, size_t pixels) : count(kind.planes), values(count * pixels, empty_value(kind.rule)) {}
  Planes planes() { return {values.data(), count, values.size() / count}; }
  std::span<float> operator[](int plane) { return planes()[plane]; }
  bool operator==(const TestMap&) const = default;
};

using Draw = std::function<float(Random&)>;

// Sums of these are exact in any order.
float whole_number(Random& random) { return static_cast<float>(random.below(2001)) - 1000; }

// Few distinct values, so that a tie in depth is often a tie in the next plane too.
float small_number(Random& random) { return static_cast<float>(random.below(3)); }

// Runs of lit and empty pixels, with few distinct depths so that they tie. Every fourth rank draws nothing. Where the
// planes merge apart, each has empty runs of its own.
TestMap map_of(int rank, Kind kind, size_t pixels, const Draw& draw) {
  TestMap map(kind, pixels);
  Random random(pixels, rank);
  const int together = merges_planes_apart(kind.rule) ? 1 : kind.planes;
  for (int first = 0; first < kind.planes && (rank + pixels) % 4 != 0; first += together) {
    for (size_t i = 0; i < pixels; ++i) {
      if (random.below(500) == 0) i += random.below(2000);
      if (i >= pixels || random.below(8) == 0) continue;
      for (int plane = first; plane < first + together; ++plane) map[plane][i] = draw(random);
      const auto step = static_cast<float>(random.below(4) * world().size() + (kind.depths_tie ? 0 : rank));
      if (kind.rule == Merge::nearest) map[kind.planes - 1][i] = 1 + 1e-6F * step;
    }
  }
  return map;
}

// A pixel's depth, and then its values.
std::array<float, 7> precedence_of(TestMap& map, size_t pixel) {
  std::array<float, 7> order{};
  for (int plane = 0; plane < map.count; ++plane) order.at((plane + 1) % map.count) = map[plane][pixel];
  return order;
}

TestMap merged_by_hand(Kind kind, size_t pixels, const Draw& draw) {
  TestMap all(kind, pixels);
  for (int rank = 0; rank < world().size(); ++rank) {
    TestMap map = map_of(rank, kind, pixels, draw);
    for (size_t i = 0; i < pixels; ++i) {
      const bool is_nearer = kind.rule == Merge::nearest && precedence_of(map, i) > precedence_of(all, i);
      for (size_t at = i; at < all.values.size(); at += pixels) {
        if (kind.rule == Merge::sum) all.values[at] += map.values[at];
        if (kind.rule == Merge::max) all.values[at] = std::max(all.values[at], map.values[at]);
        if (is_nearer) all.values[at] = map.values[at];
      }
    }
  }
  return all;
}

TestMap reduced(ReductionTree& tree, Kind kind, size_t pixels, const Draw& draw, const TreeOptions& options) {
  TestMap map = map_of(world().rank(), kind, pixels, draw);
  tree.reduce(kind.rule, map.planes(), options);
  return map;
}

// The same in the memory that the tree offers.
TestMap reduced_in(MapMemory& memory, ReductionTree& tree, Kind kind, size_t pixels, const Draw& draw,
                   const TreeOptions& options = {}, const std::exception_ptr& failure = nullptr) {
  TestMap map = map_of(world().rank(), kind, pixels, draw);
  tree.offer_memory(memory, map.values.size(), options);
  memory.resize(map.values.size());
  std::ranges::copy(map.values, memory.data());
  tree.reduce(kind.rule, {memory.data(), kind.planes, pixels}, options, failure, &memory);
  std::copy_n(memory.data(), map.values.size(), map.values.begin());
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

size_t pack(Merge rule, TestMap& map, bool fast, Bytes& packed) {
  Bytes room(largest_packed_bytes(map.count, map.planes().pixels));
  const std::span<const std::byte> message = pack_chunk(rule, map.planes(), fast, room);
  packed.assign(message.begin(), message.end());
  return packed.size();
}

TEST_CASE("empty pixels do not travel, and fast halves all the rest but depths") {
  Bytes packed;
  for (const auto [rule, planes, depths_tie] : all_kinds()) {
    TestMap map({rule, planes}, 32768);
    CHECK(pack(rule, map, false, packed) == 0);
    map[planes - 1][20000] = 1;
    CHECK(pack(rule, map, false, packed) < 1500U * planes);
    std::ranges::fill(map.values, 3);
    const auto full = static_cast<double>(pack(rule, map, false, packed));
    const double depth = rule == Merge::nearest ? 0.5 / planes : 0;
    CHECK(static_cast<double>(pack(rule, map, true, packed)) / full < 0.51 + depth);
  }
}

TEST_CASE("a chunk of any number of planes arrives as it was packed") {
  Bytes packed;
  for (const Kind kind : all_kinds()) {
    TestMap map = map_of(0, kind, 10'007, whole_number), copy(kind, 10'007);
    pack(kind.rule, map, false, packed);
    merge_chunk(kind.rule, copy.planes(), packed);
    CHECK((copy == map));
  }
}

TEST_CASE("one 16-bit coding errs by under 0.08% at any magnitude, and keeps what it cannot code") {
  Random random(1);
  Bytes packed;
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (int trial = 0; trial < 4000; ++trial) {
    hwy::SetSupportedTargetsForTest(targets[trial % targets.size()]);
    TestMap map(one_maximum, block_pixels - random.below(100)), copy = map;
    const double top = random.uniform(-150, 129), span = random.uniform(0, 70);
    for (float& value : map.values) value = std::exp2(top - span * random.uniform()) * (random.below(2) == 0 ? 1 : -1);
    map.values[3] = 0;
    map.values[4] = empty_value(Merge::max);
    map.values[5] = std::nextafter(std::exp2(static_cast<float>(std::ceil(top))), 0.0F);
    pack(Merge::max, map, true, packed);
    merge_chunk(Merge::max, copy.planes(), packed);
    REQUIRE(worst_error(copy.values, map.values) < 8e-4);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("each tree leads every rank to the master, and no rank has more than two children in both") {
  for (int ranks = 1; ranks <= 130; ++ranks) {
    int children_in_all = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      size_t children = 0;
      for (const int tree : {0, 1}) {
        const Links links = links_of(rank, ranks, tree);
        REQUIRE(links.parent.has_value() == (rank > 0));
        REQUIRE((links.level >= 0 && links.level <= std::log2(ranks) + 1));
        for (const int child : links.children) {
          REQUIRE(links_of(child, ranks, tree).parent == rank);
          REQUIRE(links_of(child, ranks, tree).level == links.level - 1);
        }
        children += links.children.size();
      }
      REQUIRE(children <= 2);
      children_in_all += static_cast<int>(children);
    }
    REQUIRE(children_in_all == 2 * (ranks - 1));
  }
}

TEST_SUITE("ranks") {
  TEST_CASE("a sum has the same bits whichever rank is late") {
    ReductionTree tree(world());
    const Draw fraction = [](Random& random) { return static_cast<float>(random.uniform()); };
    const TestMap first = reduced(tree, one_sum, 100'000, fraction, {4096});
    for (int late = 0; late < world().size(); late += 1 + late / 2) {
      if (world().rank() == late) std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const TestMap again = reduced(tree, one_sum, 100'000, fraction, {4096});
      if (world().is_master()) CHECK((again == first));
    }
  }

  TEST_CASE("the tree merges every rule exactly, at any number of planes and any size of map and chunk") {
    ReductionTree tree(world());
    for (const Kind kind : all_kinds()) {
      for (const size_t pixels : {1, 255, 257, 10'007, 100'000}) {
        INFO("rule ", static_cast<int>(kind.rule), ", ", kind.planes, " planes of ", pixels);
        const Draw draw = kind.rule == Merge::nearest && kind.planes > 2 ? small_number : whole_number;
        const TestMap truth = merged_by_hand(kind, world().is_master() ? pixels : 0, draw);
        for (const size_t chunk_bytes :
             {size_t{pixels < 50'000 ? 1U : 20'000U}, TreeOptions{}.chunk_bytes, ~size_t{0}}) {
          const TestMap map = reduced(tree, kind, pixels, draw, {chunk_bytes});
          if (world().is_master()) CHECK((map == truth));
        }
      }
    }
  }

  TEST_CASE("a node's ranks merge in shared memory to the same bits as by messages") {
    ReductionTree tree(world());
    MapMemory memory;
    const Draw fraction = [](Random& random) { return static_cast<float>(random.uniform()); };
    for (const Kind kind : {one_sum, Kind{Merge::sum, 2}, one_maximum, value_and_depth, Kind{Merge::moments, 3}}) {
      for (const size_t pixels : {257, 30'011, 1}) {
        INFO("rule ", static_cast<int>(kind.rule), ", ", kind.planes, " planes of ", pixels);
        const TestMap by_messages = reduced(tree, kind, pixels, fraction, {20'000});
        const TestMap in_place = reduced_in(memory, tree, kind, pixels, fraction, {20'000});
        CHECK(memory.is_shared() == (world().size() > 1));
        if (world().is_master()) CHECK((in_place == by_messages));
      }
    }
  }

  TEST_CASE("shared memory outlasts a failure, and is made anew when one rank has lost its own") {
    ReductionTree tree(world());
    MapMemory memory;
    const bool is_last = world().rank() == world().size() - 1;
    const auto failure = is_last ? std::make_exception_ptr(environment_error("it failed")) : nullptr;
    const auto fail = [&] { reduced_in(memory, tree, one_sum, 10'007, whole_number, {}, failure); };
    CHECK(contains(error_of(fail), "it failed") == world().is_master());
    for (const bool loses_it : {false, true}) {
      if (is_last && loses_it) memory = MapMemory(memory);  // A copy is private.
      const TestMap map = reduced_in(memory, tree, one_sum, 10'007, whole_number);
      CHECK(memory.is_shared() == (world().size() > 1));
      if (world().is_master()) CHECK((map == merged_by_hand(one_sum, 10'007, whole_number)));
    }
  }

  TEST_CASE("all ranks send messages if one cannot share its memory") {
    ReductionTree tree(world());
    MapMemory memory;
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit low{world().rank() == world().size() / 2 ? 1000 : before.rlim_cur, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &low);
    const TestMap map = reduced_in(memory, tree, one_sum, 10'007, whole_number);
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK(!memory.is_shared());
    if (world().is_master()) CHECK((map == merged_by_hand(one_sum, 10'007, whole_number)));
  }

  TEST_CASE("fast keeps every pixel within 1%, means too, and depths exact") {
    ReductionTree tree(world());
    for (const double decades : {0.3, 12.0, 60.0}) {
      const Draw positive = [=](Random& random) { return std::pow(10, decades * random.uniform(-0.5, 0.5)); };
      for (Kind kind : all_kinds()) {
        INFO("rule ", static_cast<int>(kind.rule), ", ", kind.planes, " planes over ", decades, " decades");
        // Where depths tie, values within a coding's error of each other may swap, and the later planes with them.
        kind.depths_tie = kind.planes <= 2;
        TestMap map = reduced(tree, kind, 30'011, positive, {.fast = true});
        if (!world().is_master()) continue;
        TestMap truth = merged_by_hand(kind, 30'011, positive);
        const int last = kind.planes - 1;
        // A mean is the ratio of two planes, whose errors add.
        for (int plane = 0; plane < std::max(last, 1); ++plane)
          CHECK(worst_error(map[plane], truth[plane]) + worst_error(map[last], truth[last]) < 0.01);
        if (kind.rule == Merge::nearest) CHECK(std::ranges::equal(map[last], truth[last]));
      }
    }
  }

  TEST_CASE("fast keeps a signed map within 1% of its largest magnitude") {
    ReductionTree tree(world());
    const TestMap map = reduced(tree, one_sum, 30'011, whole_number, {.fast = true});
    if (!world().is_master()) return;
    const TestMap truth = merged_by_hand(one_sum, 30'011, whole_number);
    CHECK(worst_error(map.values, truth.values, std::ranges::max(truth.values)) < 0.01);
  }

  TEST_CASE("any rank's failure reaches the master alone, and the next frame is right") {
    ReductionTree tree(world());
    for (const Kind kind : {value_and_depth, Kind{Merge::sum, 3}}) {
      for (int failing = 0; failing < world().size(); ++failing) {
        const auto reduce = [&] {
          TestMap map = map_of(world().rank(), kind, 70'001, whole_number);
          if (world().rank() != failing) return tree.reduce(kind.rule, map.planes());
          const Error error = environment_error("rank {} failed{:9000}", failing, "");
          tree.reduce(kind.rule, {nullptr, kind.planes, 70'001}, {}, std::make_exception_ptr(error));
        };
        CHECK(contains(error_of(reduce), fmt::format("rank {} failed", failing)) == world().is_master());
      }
    }
    const TestMap map = reduced(tree, one_maximum, 70'001, whole_number, {});
    if (world().is_master()) CHECK((map == merged_by_hand(one_maximum, 70'001, whole_number)));
  }
}

}  // namespace
}  // namespace hubble::test
