// Standard deviations, cubes and grids, beside the plain maps and the peers.
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/error.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 5;

double sum_of(const Map& map) { return std::accumulate(map.values.begin(), map.values.end(), 0.0); }

void race_spreads(const Bench& bench, Shard& shard, Backend backend, const std::string& setting) {
  for (const Mode mode : {Mode::los, Mode::project, Mode::slice}) {
    Rival spread(shard, backend, {}, {.mode = mode, .quantity = "vlos", .statistic = Statistic::std});
    Rival mean(shard, backend, {}, {.mode = mode, .quantity = "vlos"});
    const std::vector<double> ms = median_ms(repeats, {std::ref(spread), std::ref(mean)});
    Bench::require(spread.map().at(384, 384) > 0, "the main halo has no dispersion");
    const Race race{fmt::format("`statistic std` in {}, {}", name_of(mode), setting), ms[0], "the mean", ms[1]};
    bench.within(race, backend == Backend::cuda ? 0 : 1.5);
  }
}

void race_cubes(const Bench& bench, Shard& shard, Backend backend, const std::string& setting) {
  const View view{.size = {512, 512}};
  constexpr double fastest = 0.04;  // Four times the box's velocity dispersion.
  constexpr double channel = 2 * fastest / 64;
  const Stack bins{.sheets = 64, .quantity = "vlos", .low = -fastest, .high = fastest};
  Stack lines = bins;
  lines.shape = LineShape::gaussian;
  lines.blur = "mass";  // It is the same for all, and the factor makes it half a channel.
  lines.blur_factor = channel / 2 / shard.groups().front().field("mass")[0];
  for (const auto& [mode, stack] : {std::pair{Mode::project, bins}, {Mode::project, lines}, {Mode::los, bins}}) {
    Rival cube(shard, backend, view, {.mode = mode, .stack = stack}), flat(shard, backend, view, {.mode = mode});
    const std::vector<double> ms = median_ms(repeats, {std::ref(cube), std::ref(flat)});
    Bench::require(std::abs(sum_of(cube.map()) / sum_of(flat.map()) - 1) < 1e-3, "the channels are not the map");
    const std::string work = fmt::format("A cube of 64 x 512^2 in {}{}, {}", name_of(mode),
                                         stack.blur.empty() ? "" : " with lines of half a channel", setting);
    bench.within({work, ms[0], "one map", ms[1]}, backend == Backend::cuda ? 0 : 5);
  }
}

void race_grids(const Bench& bench, Shard& shard, Backend backend, const std::string& setting) {
  constexpr int cells = 256;
  constexpr std::array names{"ngp", "cic", "tsc", "sph"};
  const View view{.size = {cells, cells}, .period = Vec3{1}};
  for (size_t i = 0; i < names.size(); ++i) {
    const auto shape = static_cast<LineShape>(i);
    Rival grid(
        shard, backend, view,
        {.mode = shape == LineShape::sph ? Mode::project : Mode::los, .stack = {.sheets = cells, .shape = shape}});
    const double ms = median_ms(3, std::ref(grid));
    Bench::require(std::abs(sum_of(grid.map()) * std::pow(view.pixel(), 3) - 1) < 1e-4, "the grid has lost mass");
    const std::string work = fmt::format("`grid {},{}`, {}", cells, names.at(i), setting);
    if (shape != LineShape::cic || backend == Backend::cuda) {
      bench.report(work, ms, "ms");
      continue;
    }
    const std::string folder = save_columns(bench, shard, Vec3{0});
    for (const auto& [peer, module] : {std::pair{"Pylians", "MAS_library"}, {"swiftsimio's ngp", "swiftsimio"}}) {
      if (!bench.python_has(module)) {
        bench.report(fmt::format("{} ({} is not installed)", work, module), ms, "ms");
        continue;
      }
      const std::string figures = bench.run_python("time_grids.py", {folder, std::to_string(cells), module});
      bench.faster({work, ms, peer, nlohmann::json::parse(figures).at("ms").get<double>()}, 2);
    }
  }
}

void run(const Bench& bench) {
  Shard shard(World(), box_sample(bench.count(1e7)));
  shard.load({}, std::array<std::string, 2>{"density", "h"});
  for (const auto& [backend, where] : fast_backends()) {
    for (const auto race : {race_spreads, race_cubes, race_grids})
      race(bench, shard, backend, fmt::format("{}, {}", short_count(shard.count()), where));
  }
}

const Suite suite{"stacks", "standard deviations, cubes and grids, beside plain maps, Pylians and swiftsimio", run};

}  // namespace
}  // namespace hubble::bench
