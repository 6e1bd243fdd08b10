// Flying through an atlas that is larger than the memory that it may use.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "frames.hpp"
#include "io/atlas/atlas.hpp"
#include "io/open.hpp"
#include "suites/watching.hpp"

namespace hubble::bench {
namespace {

constexpr int drag_frames = 100;
constexpr int frames_a_decade = 40;

// The one that --snapshot names, or else that of a generated box.
std::string atlas_for(const Bench& bench) {
  const std::string& given = bench.settings().snapshot;
  if (!given.empty() && io::atlas::atlas_of(*open_snapshot(given)) != nullptr) return given;
  const std::string path = bench.temporary("box.hdf5");
  Bench::run({Bench::program("hubble"), "--config", "/dev/null", "--sample", "box", "--particles",
              std::to_string(bench.count(3e8)), "--keep", "density", "--memory", "2GB", "--write", path});
  return path;
}

void drop_from_cache(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  fdatasync(file);
  const bool is_dropped = posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0;
  close(file);
  Bench::require(is_dropped, "the system does not drop a file from its cache");
}

struct Viewer {
  Viewer(const std::string& path, const std::string& memory)
      : source({path}, ranks.inputs()),
        live({source, ranks}, {},
             {options().compile({"mode", "project"}), options().compile({"memory", memory}),
              options().compile({"backend", "simd"})}) {
    frame_where(live, [](const Frame&) { return true; });
  }

  Ranks ranks{World()};
  Source source;
  LiveView live;
};

// Each move is made as soon as the last one is on show.
void time_moves(const Bench& bench, const std::string& work, LiveView& live, int moves,
                const std::function<void()>& move) {
  std::vector<double> times, errors;
  const Stopwatch watch;
  for (int done = 0; done < moves; ++done) {
    const View before = live.frame()->view;
    const Stopwatch since_move;
    move();
    const auto frame = frame_where(live, [&](const Frame& next) { return next.view != before; });
    times.push_back(since_move.milliseconds());
    errors.push_back(frame->likeness.error.value_or(1));
  }
  bench.at_least(work, moves / watch.seconds(), "frames/s", 25);
  std::ranges::sort(times);
  std::ranges::sort(errors);
  bench.report("Nine in ten of its frames take under", times[times.size() * 9 / 10], "ms");
  bench.report("Their median estimated error", 100 * errors[errors.size() / 2], "%");
}

void fly(const Bench& bench, const std::string& path, const std::string& memory, const std::string& disk) {
  const Stopwatch since_start;
  Viewer viewer(path, memory);
  bench.at_most("The first picture, " + disk, since_start.seconds(), "s", disk == "cached" ? 0.3 : 1);
  LiveView& live = viewer.live;
  live.run("center densest", Caller::window).get();
  time_moves(bench, "A drag, " + disk, live, drag_frames, [&] { live.turn({0.5, 0.5}, {0.51, 0.503}); });
  if (disk == "cached") {
    const Stopwatch since_drag;
    frame_where(live, [](const Frame& frame) { return frame.exact; });
    const double exact_ms = since_drag.milliseconds();
    const double cat_ms = median_ms(1, [&](int) { Bench::run({"sh", "-c", "cat \"$0\" >/dev/null", path}); });
    bench.within({"From there to the exact picture", exact_ms, "`cat`", cat_ms}, 0);
  }
  time_moves(bench, "A zoom through four decades, " + disk, live, 4 * frames_a_decade,
             [&] { live.zoom({0.5, 0.5}, std::pow(10, 1.0 / frames_a_decade)); });
  live.finish();
}

void run(const Bench& bench) {
  const std::string path = atlas_for(bench);
  const double memory = std::max(1e9 * std::min(bench.settings().scale, 1.0), 1e7);
  const std::string size = fmt::format("{:.0f}MB", memory / 1e6);
  set_thread_count(std::min(thread_count(), 2));
  const double peak = peak_memory_of([&] {
    drop_from_cache(path);
    fly(bench, path, size, "from a cold disk");
    fly(bench, path, size, "cached");
  });
  bench.at_most(fmt::format("The process, with {} particles and `memory {}`",
                            short_count(open_snapshot(path)->info().count()), size),
                peak / 1e9, "GB", memory / 1e9 + 0.2);
}

const Suite suite{"atlas-viewing", "the live view of an atlas, on two threads and in 1 GB", run};

}  // namespace
}  // namespace hubble::bench
