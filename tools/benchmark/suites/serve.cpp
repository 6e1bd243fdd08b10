// The viewer in a browser. The clients are in peers/serving.py.
#include "core/text.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

std::vector<double> measure(const Bench& bench, const std::string& task, uint64_t count) {
  const std::string printed = bench.run_python("serving.py", {task, Bench::program("hubble"), std::to_string(count)});
  std::vector<double> figures;
  for (const std::string_view word : words(printed)) figures.push_back(parse_number(word).value());
  return figures;
}

void run(const Bench& bench) {
  const uint64_t particles = bench.count(1e6);
  const std::vector<double> loopback = measure(bench, "overhead", particles);
  bench.report("Drawing a moving frame, " + short_count(particles) + ", 1280×720", loopback.at(0), "ms");
  bench.at_most("What serving adds to it, on loopback", loopback.at(1), "ms", 15);

  const std::string drag = "A drag in Chromium over 10 Mbit/s and 50 ms";
  if (bench.python_has("selenium")) {
    const std::vector<double> remote = measure(bench, "drag", particles);
    bench.at_least(drag, remote.at(0), "frames/s", 15);
    bench.at_most("It trails the hand by, in the median", remote.at(1), "ms", 200);
    bench.at_most("It trails the hand by, in 95% of frames at most", remote.at(2), "ms", 200);
  } else {
    bench.skip(drag, "needs selenium and Chromium");
  }

  const uint64_t frames = bench.count(10'000);
  bench.at_most("Memory gained over " + format_count(frames) + " served frames", measure(bench, "memory", frames).at(0),
                "MB", 2);
}

const Suite suite{"serve", "The browser: what serving adds, a slow link, and memory", run};

}  // namespace
}  // namespace hubble::bench
