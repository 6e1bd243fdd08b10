// Loading a cached file into cells, at two sizes.
#include "frames.hpp"
#include "io/open.hpp"

namespace hubble::bench {
namespace {

struct Cost {
  double ms = 0;
  double bytes = 0;
};

Cost cost_of(const Bench& bench, uint64_t count) {
  const std::string path = bench.temporary("loading.pot");
  Bench::run({Bench::program("hubble"), "--config", "/dev/null", "--sample", "box", "--particles",
              std::to_string(count), "--write", path});
  const auto load = [&](int) {
    Shard shard(bench.world(), open_snapshot(path));
    shard.load({}, std::array<std::string, 1>{"density"});
    Bench::require(shard.count() == count, "particles were lost");
  };
  Cost cost;
  cost.bytes = peak_memory_of([&] { cost.ms = median_ms(3, load); });
  return cost;
}

void time_loading(const Bench& bench) {
  const uint64_t few = bench.count(2.7e6), many = 10 * few;
  const Cost small = cost_of(bench, few), large = cost_of(bench, many);
  bench.within({"Loading " + short_count(many), large.ms, "loading " + short_count(few), small.ms}, 12);
  bench.at_most("Peak memory of the larger load, against the smaller", large.bytes / small.bytes, "×", 10);
}

const Suite loading{"loading", "time and memory to load a file, and one ten times as large", time_loading};

}  // namespace
}  // namespace hubble::bench
