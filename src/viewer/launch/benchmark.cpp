#include "viewer/launch/benchmark.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "viewer/draw.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::string run_benchmark(Viewer& viewer, uint64_t frames, double seconds_so_far) {
  const Stopwatch loading;
  prepare(viewer, compose_loaded(viewer));
  const double load_seconds = seconds_so_far + loading.seconds();

  Viewpoint& camera = viewer.settings().camera;
  const Quat start = camera.rotation;
  std::vector<double> times;
  Draw::Result result;
  for (uint64_t frame = 1; frame <= frames; ++frame) {
    camera.rotation = start;
    camera.turn(screen_up, 360.0 * static_cast<double>(frame) / static_cast<double>(frames));
    const Draw request{compose(viewer).interaction};
    const Stopwatch watch;
    result = viewer.ask(request);
    times.push_back(watch.milliseconds());
  }
  return fmt::format(
      R"({{"particles": {}, "ranks": {}, "threads": {}, "backend": "{}", "load_s": {:.6f}, "frame_ms": {:.4f}}})",
      result.loaded, viewer.world().size(), thread_count(), name_of(result.backend), load_seconds, median(times));
}

}  // namespace hubble
