// Frames between outputs, a movie's wall time, and its memory over a long series.
#include "output/movie.hpp"

#include <numeric>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "frames.hpp"
#include "viewer/draw.hpp"
#include "viewer/save.hpp"
#include "viewer/viewer.hpp"

namespace hubble::bench {
namespace {

double total(const Frame& frame) {
  const std::vector<float>& values = frame.layers[0].map->values;
  return std::accumulate(values.begin(), values.end(), 0.0);
}

void time_between(const Bench& bench) {
  const uint64_t count = bench.count(1e7);
  Viewer plain(bench.world()), between(bench.world());
  const std::string galaxy = fmt::format("particles {}\noutputs 2\ncenter 0,0,0\nwidth 60\n", count);
  plain.run_script(galaxy);
  between.run_script(galaxy + "at 0.5");
  for (const std::string mode : {"max", "los", "project"}) {
    const auto frame_of = [&](Viewer& viewer, double position) {
      viewer.run_script(fmt::format("mode {}\nrotate y,7\nat {}", mode, position));
      viewer.ask(Draw{compose_loaded(viewer).interaction});
    };
    const std::vector<double> ms =
        median_ms(9, {[&](int i) { frame_of(between, 0.1 + 0.08 * i); }, [&](int) { frame_of(plain, 0); }});
    // In a few million years the galaxy turns, but hardly any mass leaves the picture.
    Bench::require(mode == "max" || std::abs(total(shoot(between).frame) / total(shoot(plain).frame) - 1) < 0.01,
                   "a frame between outputs keeps the mass");
    bench.within(
        {fmt::format("`{}` between two outputs, galaxy, {}", mode, short_count(count)), ms[0], "at an output", ms[1]},
        3);
  }
}

void time_movie(const Bench& bench) {
  constexpr int frames = 120;
  const bool has_cores_for_both = thread_count() >= 4;
  const std::string work = fmt::format("A movie of {} frames, 1280×720", frames), path = bench.temporary("film.mp4");
  try {
    check_available(OutputFormat::mp4);
  } catch (const Error&) {
    return bench.skip(work, "needs ffmpeg");
  }
  Viewer viewer(bench.world());
  // Half of the cores are left for the encoder.
  viewer.run_script(fmt::format("particles {}\nsize 1280x720\nrotate x,-50\nturntable {}\nthreads {}", bench.count(2e6),
                                frames, std::max(1, thread_count() / 2)));
  shoot(viewer);

  std::vector<Picture> pictures;
  const Stopwatch rendering;
  for (int i = 0; i < frames; ++i) {
    Frame frame = shoot(viewer).frame;
    frame.canvas.dither = true;
    pictures.push_back(paint(frame));
    viewer.settings().camera.turn(screen_up, 360.0 / frames);
  }
  const double render_ms = rendering.milliseconds();

  const Stopwatch encoding;
  MovieWriter writer({.path = path, .end = frames});
  for (Picture& picture : pictures) writer.add(std::move(picture));
  writer.finish();
  const double encode_ms = encoding.milliseconds();

  const Stopwatch both;
  save(viewer, std::span(&path, 1));
  bench.within(
      {work, both.milliseconds(), render_ms > encode_ms ? "rendering alone, the slower" : "encoding alone, the slower",
       std::max(render_ms, encode_ms)},
      has_cores_for_both ? 1.3 : 0);
  viewer.run_script("threads auto");
  prepare(viewer, compose(viewer));
}

void weigh_series(const Bench& bench) {
  const auto peak = [&](int outputs) {
    return peak_memory_of([&] {
      Viewer viewer(bench.world());
      viewer.run_script(
          fmt::format("particles {}\noutputs {}\nsubsteps 2\nmode los\nsize 256x256", bench.count(3e5), outputs));
      const std::string path = bench.temporary("frame%03d.png");
      save(viewer, std::span(&path, 1));
    });
  };
  const double few = peak(5);
  bench.at_most("Peak memory of a movie of 50 outputs, over that of 5", peak(50) / few, "×", 1.1);
}

void run(const Bench& bench) {
  weigh_series(bench);  // First, while the heap is small.
  time_between(bench);
  time_movie(bench);
}

const Suite suite{"movie", "frames between outputs, a movie's wall time, and its memory", run};

}  // namespace
}  // namespace hubble::bench
