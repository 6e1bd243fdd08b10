// Weighted means beside plain projections.
#include <cmath>

#include "core/error.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 9;

Map lit_part(Map map) {
  for (float& value : map.values) value = std::isnan(value) ? 0 : std::abs(value);
  return map;
}

void race(const Bench& bench, const std::string& sample, std::shared_ptr<const Snapshot> snapshot, double width,
          const Layer& layer) {
  Shard shard(World(), std::move(snapshot));
  const View view{.width = width, .size = {1920, 1080}};
  Rival exact(shard, Backend::scalar, view, layer);
  exact(repeats - 1);
  for (const auto& [backend, where] : fast_backends()) {
    Rival mean(shard, backend, view, layer), plain(shard, backend, view, {layer.selection, layer.mode});
    const std::vector<double> ms = median_ms(repeats, {std::ref(mean), std::ref(plain)});
    require_accuracy(lit_part(mean.map()), lit_part(exact.map()), layer.mode);
    const std::string work = fmt::format("The mean `{}` in `project`, {}, {}, 1920×1080, {}", layer.quantity, sample,
                                         short_count(shard.count()), where);
    bench.within({work, ms[0], "a plain `project`", ms[1]}, 2);
  }
}

void run(const Bench& bench) {
  race(bench, "galaxy", galaxy_with_gas(bench.count(1e7)), 40,
       {{.families = {Family::gas}}, Mode::project, "temperature"});
  race(bench, "box", box_sample(bench.count(1e7)), 16.0 / 9, {{}, Mode::project, "vlos"});
}

const Suite suite{"means", "weighted means beside plain projections, of the sample galaxy and box", run};

}  // namespace
}  // namespace hubble::bench
