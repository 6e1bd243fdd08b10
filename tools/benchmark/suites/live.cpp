// What someone at the window waits for: the first picture of a large file, a moving frame, and the exact one.
#include "core/stopwatch.hpp"
#include "suite.hpp"
#include "suites/script.hpp"
#include "suites/watching.hpp"

namespace hubble::bench {
namespace {

void run(const Bench& bench) {
  const uint64_t count = bench.count(2.7e7);
  const std::string path = bench.temporary("live.pot"), file = fmt::format("a file of {}", short_count(count));
  Ranks ranks(bench.world());
  {
    Source sample({}, ranks.inputs());
    Session session;
    run_script(session, fmt::format("sample box\nparticles {}\n{}", count, Command{"write", path}.text()),
               {sample, ranks});
  }

  const Stopwatch since_start;
  Source source({path}, ranks.inputs());
  LiveView live({source, ranks}, {}, {options().compile({"mode", "project"})});
  frame_where(live, [](const Frame&) { return true; });
  bench.at_most("The live view's first picture of " + file, since_start.milliseconds(), "ms", 1000);

  double drawn = 0;
  const auto drag = [&](int) {
    const Quat before = live.frame()->view.rotation;
    live.turn({0.5, 0.5}, {0.52, 0.5});
    drawn = frame_where(live, [&](const Frame& frame) { return frame.view.rotation != before; })->drawn;
  };
  bench.report("A drag's frame while it loads", median_ms(15, drag), "ms");
  frame_where(live, [](const Frame& frame) { return frame.exact; });
  bench.report("Its first exact picture, in `project`", since_start.milliseconds(), "ms");
  bench.at_least("Frames a second in a drag after that", 1000 / median_ms(60, drag), "/s", 30);
  bench.report("The particles in each of them", drawn * static_cast<double>(count) / 1e6, "million");
  const Stopwatch since_drag;
  const double in_pieces = frame_where(live, [](const Frame& frame) { return frame.exact; })->draw_ms;
  bench.report("From the drag's end to the exact picture", since_drag.milliseconds(), "ms");
  bench.report("Of that, drawing", in_pieces, "ms");
  live.finish();
}

const Suite suite{"live", "the live view: its first picture, moving frames and refinement", run};

}  // namespace
}  // namespace hubble::bench
