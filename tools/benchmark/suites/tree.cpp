// The reduction tree against MPI_Reduce, from a common start until the master has the merged map.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <thread>

#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "hubble/size.hpp"
#include "parallel/reduction_tree.hpp"
#include "suite.hpp"
#include "suites/tree/baseline.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 25;

struct Case {
  std::string name;
  Merge rule = Merge::sum;
  double lit = 1;  // The share of the pixels, in a disc at the middle of the picture.
  TreeOptions options;
  double target = 0;
  Size size{1920, 1080};
  bool shares = false;  // A node's ranks merge in shared memory, as frames do by default. Else all send messages.
};

// Whole numbers, whose sums are exact in any order.
std::vector<float> draw_map(const Case& test, int rank) {
  std::vector<float> map(test.size.area(), empty_value(test.rule));
  const double radius = test.lit < 1 ? std::sqrt(test.lit * static_cast<double>(map.size()) / M_PI) : infinity;
  Random random(1, rank);
  for (size_t i = 0; i < map.size(); ++i) {
    const auto [row, column] = std::div(static_cast<int>(i), test.size.width);
    const double x = column - test.size.width / 2.0, y = row - test.size.height / 2.0;
    if (x * x + y * y < radius * radius) map[i] = static_cast<float>(1 + random.below(1000));
  }
  return map;
}

void race(const Bench& bench, ReductionTree& tree, const Case& test) {
  const std::vector<float> drawn = draw_map(test, bench.world().rank());
  MapMemory memory;
  if (test.shares) tree.offer_memory(memory, drawn.size(), test.options);
  memory.resize(drawn.size());
  const std::span ours(memory.data(), drawn.size());
  std::vector<float> theirs(drawn.size());
  std::vector<double> our_ms, their_ms;
  const auto time = [&](std::span<float> map, const std::function<void()>& merge) {
    mpi_barrier();  // No rank draws while another still merges.
    std::ranges::copy(drawn, map.begin());
    mpi_barrier();
    const Stopwatch watch;
    merge();
    return watch.milliseconds();
  };
  for (int repeat = 0; repeat < repeats; ++repeat) {
    our_ms.push_back(
        time(ours, [&] { tree.reduce(test.rule, {ours.data(), 1, ours.size()}, test.options, nullptr, &memory); }));
    their_ms.push_back(time(theirs, [&] { mpi_reduce(theirs, test.rule == Merge::sum); }));
  }
  if (!bench.world().is_master()) return;
  const float tolerance = test.options.fast ? 0.01F : 0;
  const auto is_close = [&](float a, float b) { return a == b || std::abs(a - b) <= tolerance * b; };
  Bench::require(std::ranges::equal(ours, theirs, is_close), "the tree's map differs from MPI_Reduce's");
  std::ranges::sort(our_ms);
  std::ranges::sort(their_ms);
  bench.faster(
      {fmt::format("Tree, {}×{}, {} ranks, {}", test.size.width, test.size.height, bench.world().size(), test.name),
       our_ms[repeats / 2], "MPI_Reduce", their_ms[repeats / 2]},
      bench.world().size() >= 16 ? test.target : 0);
}

void race_all(const Bench& bench, const std::vector<Case>& cases) {
  if (bench.world().size() == 1) return bench.skip("The tree", "it needs MPI and two ranks or more");
  ReductionTree tree(bench.world());
  for (const Case& test : cases) race(bench, tree, test);
}

void measure_idling(const Bench& bench) {
  const World& world = bench.world();
  world.any(false);
  const Stopwatch watch;
  const std::clock_t start = std::clock();
  if (world.is_master()) std::this_thread::sleep_for(std::chrono::seconds(3));
  world.broadcast_value(0);
  const double load = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / watch.seconds();
  bench.at_most("The busiest idle rank", 100 * world.reduced(load, Reduction::max), "% of a core", 5);
}

void run(const Bench& bench) {
  race_all(bench, {{.name = "full sums", .target = 2},
                   {.name = "full maxima", .rule = Merge::max, .target = 2},
                   {.name = "sums, 10% lit", .lit = 0.1, .target = 2},
                   {.name = "sums, 1% lit", .lit = 0.01, .target = 2},
                   {.name = "full sums, `fast`", .options = {.fast = true}},
                   {.name = "full sums", .size = {768, 768}},
                   {.name = "full sums in shared memory", .target = 2, .shares = true},
                   {.name = "full sums in shared memory", .size = {768, 768}, .shares = true}});
  if (bench.world().size() > 1) measure_idling(bench);
}

void sweep(const Bench& bench) {
  std::vector<Case> cases;
  for (const size_t kilobytes : {16, 32, 64, 128, 256, 512, 2048}) {
    cases.push_back({.name = fmt::format("chunks of {} kB", kilobytes), .options = {.chunk_bytes = kilobytes << 10}});
  }
  race_all(bench, cases);
}

const Suite suite{"tree", "merging the ranks' maps, against MPI_Reduce", run, Suite::launched};
const Suite chunks{"chunks", "the same with chunks of several sizes, to tune a network", sweep, Suite::launched};

}  // namespace
}  // namespace hubble::bench
