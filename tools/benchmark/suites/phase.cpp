// A phase diagram beside numpy.histogram2d, and how soon a box on it shows in the picture.

#include <chrono>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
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
  const auto with_new_limits = [&](int frame) {
    hubble::Settings other = settings;
    other.phase.limits[2] = std::to_string(frame + 2);
    other.phase.limits[1] = fmt::format("{}e12", frame + 2);
    shoot(master, other);
  };
  const double first_ms = median_ms(repeats, with_new_limits);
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
  bench.faster({"A phase diagram, " + size, later_ms, "numpy.histogram2d", peer_ms}, 20);
  bench.faster({"The same with new limits on both axes", first_ms, "numpy.histogram2d", peer_ms}, 20);
}

void await_exact(LiveView& live) {
  for (uint64_t seen = 0; !live.closed(); seen = live.wait_for_change(seen, std::chrono::seconds(1))) {
    if (const auto frame = live.frame(); frame && frame->exact) return;
  }
  live.finish();
}

// The boxes cut through the cells, so that the kernels have to test nearly every particle.
void time_selection(const Bench& bench) {
  const bool has_gpu = available_backends().back() == Backend::cuda;
  const uint64_t count = bench.count(has_gpu ? 1e9 : 1e7);
  Ranks ranks(bench.world());
  Source source({}, ranks.inputs());
  const std::string script = fmt::format(
      "sample box\nparticles {}\nmode los\nsize 1920x1080\nphase vx,vy\nphase-range -1,1,-1,1\nphase-scale linear",
      count);
  LiveView live({source, ranks}, {}, options().compile(parse_commands(script, Caller::script, "script")));
  const auto select = [&](int box) {
    live.run(fmt::format("phase-cut {0},1e9,{0},1e9", 1e-3 * (box + 2)), Caller::window).get();
    await_exact(live);
    Bench::require(!live.frame()->layers[0].sample.sorted.empty(), "the selection is empty");
  };
  const double ms = median_ms(repeats, select);
  const std::string work =
      fmt::format("From a box on the diagram to the exact picture, {}, 1920×1080", short_count(count));
  if (has_gpu) {
    Bench::require(live.status()->backend == "cuda", "the particles do not fit the GPU; lower --scale");
    bench.at_most("GPU: " + work, ms, "ms", 100);
  } else {
    bench.report(work, ms, "ms");
    bench.skip("The same on a GPU", "there is no GPU");
  }
  live.finish();
}

const Suite diagram{"phase", "a phase diagram beside numpy.histogram2d", time_diagram};
const Suite selection{"selection", "how soon a box on the phase diagram shows in the picture", time_selection};

}  // namespace
}  // namespace hubble::bench
