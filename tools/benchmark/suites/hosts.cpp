// Ranks that are joined by a network: what a frame sends, and how a drag feels. peers/hosts.py makes the hosts.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "frames.hpp"
#include "jobs/draw.hpp"
#include "saved_map.hpp"
#include "suites/script.hpp"
#include "suites/watching.hpp"

namespace hubble::bench {
namespace {

using Words = std::vector<std::string>;

constexpr int host_count = 4;
constexpr Size picture{1920, 1080};

// The master draws one alone, from its sample, while the ranks are slow to answer.
bool is_preview(const Frame& frame) { return frame.drawn < 1 && frame.likeness.is_exact(); }

// An enlarged map repeats its rows.
double distinct_rows(const Map& map) {
  const auto row = [&](int number) { return std::span(map.values).subspan(map.index(0, number), map.size.width); };
  int count = 1;
  for (int number = 1; number < map.size.height; ++number)
    count += std::ranges::equal(row(number), row(number - 1)) ? 0 : 1;
  return count;
}

// A hand moves whether or not the picture follows. Returns the mean time between the ranks' frames, and the last one.
std::pair<double, std::shared_ptr<const Frame>> drag_for(LiveView& live, double seconds) {
  std::shared_ptr<const Frame> last;
  int frames = 0;
  const Stopwatch watch;
  while (watch.seconds() < seconds) {
    live.turn({0.5, 0.5}, {0.502, 0.5});
    std::this_thread::sleep_for(std::chrono::milliseconds(8));
    if (auto frame = live.frame(); !is_preview(*frame) && std::exchange(last, frame) != frame) ++frames;
  }
  return {watch.milliseconds() / frames, last};
}

void time_drag(const Bench& bench, Ranks& ranks) {
  const uint64_t count = bench.count(1e7);
  Source source({}, ranks.inputs());
  const Master master{source, ranks};
  Session session;
  run_script(session,
             fmt::format("sample box\nparticles {}\nmode project\ncenter 0,0,0\nwidth 1\nsize {}x{}", count,
                         picture.width, picture.height),
             master);
  const double whole_ms = median_ms(5, [&](int) { shoot(master, session.settings); });

  LiveView live(master, session, {});
  const auto is_exact = [](const Frame& frame) { return frame.exact; };
  frame_where(live, is_exact);
  drag_for(live, 3);  // It learns the pace, and builds its levels.
  const auto [drag_ms, moving] = drag_for(live, 3);
  Bench::require(moving != nullptr, "the ranks drew no frame in the drag");
  const Stopwatch since_drag;
  const std::shared_ptr<const Frame> at_rest = frame_where(live, is_exact);
  const double rest_ms = since_drag.milliseconds();
  live.finish();

  Bench::require(at_rest->view.size == picture, "the live view has another size");
  session.settings.camera.rotation = at_rest->view.rotation;
  require_accuracy(*at_rest->layers[0].map, *shoot(master, session.settings).frame.layers[0].map, Mode::project);
  const std::string work = fmt::format("`project`, {}, 1920×1080, {} ranks", short_count(count), ranks.world().size());
  bench.faster({"A drag's frame, " + work, drag_ms, "a whole frame", whole_ms});
  bench.at_least("Frames a second in that drag", 1000 / drag_ms, "/s", 25);
  bench.report("The rows that its last frame was drawn with", distinct_rows(*moving->layers[0].map), "");
  bench.report("From its end to the exact picture", rest_ms, "ms");
}

void run_drag(const Bench& bench) {
  Ranks ranks(bench.world());
  ranks.run([&] { time_drag(bench, ranks); });
}

nlohmann::json on_hosts(const Bench& bench, int mbits, const Words& command) {
  Words words{std::to_string(host_count), std::to_string(mbits), "env",
              fmt::format("OMP_NUM_THREADS={}", std::max(1, thread_count() / host_count))};
  words.insert(words.end(), command.begin(), command.end());
  return nlohmann::json::parse(bench.run_python("hosts.py", words));
}

// The most that any host receives for a frame, in maps, with the packets' headers.
double maps_received(const Bench& bench, bool fast) {
  constexpr int few = 1, many = 11;
  const std::string serial = bench.temporary("serial.npy"), merged = bench.temporary("merged.npy");
  const auto frames = [&](int count, const std::string& path) {
    return Words{Bench::program("hubble"),
                 "--config=/dev/null",
                 "--sample=box",
                 "--particles=1e6",
                 "--mode=project",
                 "--center=0,0,0",
                 "--width=0.7",
                 "--size=1920x1080",
                 fast ? "--fast" : "--no-fast",
                 fmt::format("--benchmark={}", count),
                 "-o",
                 path};
  };
  const auto most = [&](int count) {
    return std::ranges::max(on_hosts(bench, 0, frames(count, merged)).at("received").get<std::vector<double>>());
  };
  const double bytes = (most(many) - most(few)) / (many - few);
  Bench::run(frames(few, serial));
  require_accuracy(read_map(merged, picture), read_map(serial, picture), Mode::project);
  return bytes / static_cast<double>(sizeof(float) * picture.area());
}

void run_hosts(const Bench& bench) {
  if (Bench::launcher(host_count).empty()) return bench.skip("Four hosts", "it needs MPI");
  if (const auto trial = on_hosts(bench, 0, {"true"}); trial.contains("why_not"))
    return bench.skip("Four hosts", trial.at("why_not"));
  bench.at_most("Four hosts over TCP: the most that any receives in a frame", maps_received(bench, false), "maps", 1.1);
  bench.at_most("The same with `fast`", maps_received(bench, true), "maps", 0.55);
  bench.report("For the next rows, each host's link carries", 1, "Gbit/s");
  const Words drag{Bench::program("hubble-bench"), "--rows-only", fmt::format("--scale={}", bench.settings().scale),
                   "drag"};
  fmt::print("{}", on_hosts(bench, 1000, drag).at("output").get<std::string>());
}

const Suite drag{"drag", "a moving view on several ranks, beside a whole frame", run_drag, Suite::launched};
const Suite hosts{"hosts", "four hosts joined by TCP: a frame's traffic, and a drag at 1 Gbit/s", run_hosts};

}  // namespace
}  // namespace hubble::bench
