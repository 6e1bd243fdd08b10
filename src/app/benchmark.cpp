#include "app/benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "jobs/draw.hpp"
#include "jobs/phase.hpp"
#include "parallel/pools.hpp"

namespace hubble {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The particles that the kernels of all ranks were given in the last frame.
struct CountDrawn {
  static uint64_t run(Engine& engine) {
    return engine.world().reduced(engine.renderer().times().particles, Reduction::sum);
  }
};

}  // namespace

std::string run_benchmark(const Master& master, Settings& settings, uint64_t frames, const Stopwatch& since_start) {
  const ContextScope scope(context_with_threads(settings.threads));
  settle(master, settings);
  turn_to_diagram(master, settings);
  const Facts facts = prepare(master, settings);
  const double load_seconds = since_start.seconds();

  Viewpoint& camera = settings.camera;
  const Quat start = camera.rotation;
  std::vector<double> times;
  Draw::Result result;
  for (uint64_t frame = 1; frame <= frames; ++frame) {
    camera.rotation = start;
    camera.turn(screen_up, 360.0 * static_cast<double>(frame) / static_cast<double>(frames));
    const Draw request{resolve(settings, facts).interaction};
    const Stopwatch watch;
    result = master.ask(settings, request);
    times.push_back(watch.milliseconds());
  }
  Likeness likeness;
  for (const ValueMap& map : result.maps) likeness.include(map.likeness());
  // `ranks` and `threads` are as the launcher gave them, also where the ranks have formed pools.
  const int working = master.ranks.world().size(), launched = launched_ranks(master.ranks.world());
  nlohmann::ordered_json figures{{"particles", result.loaded},
                                 {"ranks", launched},
                                 {"threads", std::max(1, LocalContext::current().threads * working / launched)},
                                 {"backend", name_of(result.backend)},
                                 {"load_s", load_seconds},
                                 {"frame_ms", median(times)},
                                 {"drawn", master.ask(settings, CountDrawn{})},
                                 {"error", likeness.error.value_or(NAN)}};
  if (working < launched) figures["pools"] = working;
  return figures.dump();
}

}  // namespace hubble
