// A phase diagram beside numpy.histogram2d, and how soon a box on it shows in the picture.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "dataset/samples/galaxy.hpp"
#include "jobs/draw.hpp"
#include "live/live_view.hpp"
#include "suite.hpp"
#include "suites/script.hpp"

namespace hubble::bench {
namespace {

constexpr int bins = 512;
constexpr int repeats = 9;

// Saves the gas' columns for the peer, and returns their length.
size_t save_gas(uint64_t particles, const std::string& folder) {
  const std::vector<std::string> names{"density", "temperature", "mass"};
  Shard shard(World(), galaxy_sample(particles, 0));
  shard.load({.families = {Family::gas}}, names);
  const Group& gas = shard.groups().at(0);
  std::filesystem::create_directory(folder);
  std::vector<float> values(gas.size());
  for (const std::string& name : names) {
    const Field& field = gas.field(name);
    for (size_t slot = 0; slot < values.size(); ++slot) values[slot] = static_cast<float>(field[slot]);
    AtomicFile file(fmt::format("{}/{}.f32", folder, name));
    file.write(std::as_bytes(std::span(values)));
    file.commit();
  }
  return gas.size();
}

void time_diagram(const Bench& bench) {
  const double gas_share = static_cast<double>(galaxy_sample(1'000'000, 0)->info().parts.at(0).count) / 1e6;
  const uint64_t particles = bench.count(1e7 / gas_share);
  const std::string folder = bench.temporary("gas");
  const std::string size =
      fmt::format("{}, {}², {} threads", short_count(save_gas(particles, folder)), bins, thread_count());

  Ranks ranks(bench.world());
  Source source({}, ranks.inputs());
  const Master master{source, ranks};
  Session session;
  run_script(
      session,
      fmt::format("backend simd\nsample galaxy\nparticles {0}\nfamily gas\nphase density,temperature\nsize {1}x{1}",
                  particles, bins),
      master);
  hubble::Settings& settings = session.settings;
  settle(master, settings);
  // The columns of the places are made for their limits, so this is all the work of a first diagram, once loaded.
  const auto with_new_limits = [&](int frame) {
    hubble::Settings other = settings;
    other.phase.limits[2] = std::to_string(frame + 2);
    other.phase.limits[1] = fmt::format("{}e12", frame + 2);
    shoot(master, other);
  };
  const double limits_ms = median_ms(repeats, with_new_limits);
  Shot shot;
  const double later_ms = median_ms(repeats, [&](int) { shot = shoot(master, settings); });
  if (!bench.python_has("numpy"))
    return bench.report("A phase diagram, " + size + " (NumPy is not installed)", later_ms, "ms");

  std::vector<std::string> arguments{folder, std::to_string(bins)};
  for (const DiagramAxis& axis : shot.scene.axes) {
    for (const double limit : {axis.values.low, axis.values.high}) arguments.push_back(fmt::format("{}", limit));
  }
  const auto peer = nlohmann::json::parse(bench.run_python("time_histogram.py", arguments));
  double total = 0, squares = 0;
  for (const double mass : shot.frame.layers[0].map->values) {
    total += mass;
    squares += mass * mass;
  }
  Bench::require(std::abs(total / peer.at("total").get<double>() - 1) < 1e-5 &&
                     std::abs(squares / peer.at("squares").get<double>() - 1) < 1e-3,
                 "the diagram is not NumPy's");
  const double peer_ms = peer.at("ms").get<double>();
  bench.faster({"A later phase diagram, " + size, later_ms, "numpy.histogram2d", peer_ms}, 20);
  bench.faster({"A first one, or one with new limits on both axes", limits_ms, "numpy.histogram2d", peer_ms}, 20);
}

void await_exact(LiveView& live) {
  for (uint64_t seen = 0; !live.closed(); seen = live.wait_for_change(seen, std::chrono::seconds(1))) {
    if (const auto frame = live.frame(); frame && frame->exact) return;
  }
  live.finish();
}

struct Dragging {
  std::string name;
  std::string script;
  std::function<std::string(int)> box;  // Each is another.
};

// The viewers draw the diagram before a box can be dragged on it, and outline each box afterwards.
void time_selection(const Bench& bench, const Dragging& dragging, bool has_gpu) {
  Ranks ranks(bench.world());
  Source source({}, ranks.inputs());
  const std::string script = dragging.script + "\nmode los\nsize 1920x1080";
  LiveView live({source, ranks}, {}, options().compile(parse_commands(script, Caller::script, "script")));
  await_exact(live);
  std::vector<double> times;
  for (int box = 0; box <= repeats; ++box) {
    Bench::require(!live.figure().get().pixels.empty(), "there is no diagram");
    const Stopwatch watch;
    live.run("phase-cut " + dragging.box(box), Caller::window).get();
    await_exact(live);
    times.push_back(watch.milliseconds());
    Bench::require(!live.frame()->layers[0].sample.sorted.empty(), "the selection is empty");
  }
  const double first_ms = times.front();
  std::sort(times.begin() + 1, times.end());
  const double ms = times[1 + repeats / 2];
  const std::string work = "From a box on the diagram to the exact picture, 1920×1080: " + dragging.name;
  if (has_gpu) {
    Bench::require(live.status()->backend == "cuda", "the particles do not fit the GPU; lower --scale");
    bench.at_most("GPU: " + work, ms, "ms", 100);
  } else {
    bench.report(work, ms, "ms");
  }
  bench.report("The first box, which brings the columns of its cuts", first_ms, "ms");
  live.finish();
}

// In the box, the limits cut through every cell, so that the kernels test every particle. The galaxy's quantities are
// doubles, and one of its axes is computed.
void time_selections(const Bench& bench) {
  const bool has_gpu = available_backends().back() == Backend::cuda;
  const uint64_t count = bench.count(has_gpu ? 1e9 : 1e7), gas = count / 10;
  time_selection(bench,
                 {"the box, " + short_count(count), fmt::format("sample box\nparticles {}\nphase vx,vy", count),
                  [](int box) { return fmt::format("{0},1e9,{0},1e9", 1e-3 * (box + 2)); }},
                 has_gpu);
  time_selection(bench,
                 {"the galaxy's gas, " + short_count(gas),
                  fmt::format("sample galaxy\nparticles {}\nfamily gas\nphase n_H,temperature", 2 * gas + 2),
                  [](int box) { return fmt::format("{},1e3,{},1e6", 1e-3 * (box + 2), 5e3 + 100 * box); }},
                 has_gpu);
  if (!has_gpu) bench.skip("The same on a GPU", "there is no GPU");
}

const Suite diagram{"phase", "a phase diagram beside numpy.histogram2d", time_diagram};
const Suite selection{"selection", "how soon a box on the phase diagram shows in the picture", time_selections};

}  // namespace
}  // namespace hubble::bench
