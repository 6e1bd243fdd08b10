// Whole runs of the program: from its start to a saved frame, and on more and more ranks.
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "frames.hpp"
#include "saved_map.hpp"

namespace hubble::bench {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words hubble() { return {Bench::program("hubble"), "--config", "/dev/null"}; }

Words box_of(uint64_t count) { return {"--sample", "box", "--particles", std::to_string(count)}; }

void time_start(const Bench& bench) {
  const uint64_t count = bench.count(2.78e7);  // Of 36 bytes.
  const std::string file = bench.temporary("box.pot"), saved = bench.temporary("saved.npy"),
                    exact = bench.temporary("exact.npy");
  Bench::run(hubble() + box_of(count) + Words{"--write", file});
  const Words view{"--center", "0,0,0", "--width", "1", "--rotate", "y,20"};
  for (const auto& [mode, name] : {std::pair{Mode::max, "max"}, std::pair{Mode::los, "los"}}) {
    const Words frame = hubble() + view + Words{"--mode", name};
    // A benchmark's frame is drawn from cells.
    Bench::run(frame + Words{file, "--backend", "scalar", "--benchmark", "1", "-o", exact});
    const std::vector<double> ms = median_ms(5, {[&](int) { Bench::run({"sh", "-c", "cat \"$0\" >/dev/null", file}); },
                                                 [&](int) { Bench::run(frame + Words{file, "-o", saved}); }});
    require_accuracy(read_map(saved), read_map(exact), mode);
    bench.within({fmt::format("One saved {} frame of a {:.2g} GB file, whole process", name_of(mode),
                              36e-9 * static_cast<double>(count)),
                  ms[1], "`cat`", ms[0]},
                 5);

    if (mode != Mode::max || available_backends().back() != Backend::cuda) continue;
    for (const Words& source : {box_of(count), Words{file}}) {
      const double first_ms =
          median_ms(3, [&](int) { Bench::run(frame + source + Words{"--backend", "cuda", "-o", saved}); });
      require_accuracy(read_map(saved), read_map(exact), mode);
      bench.at_most(fmt::format("GPU, {} from {} to the first frame, whole process", short_count(count),
                                source.size() == 1 ? "a cached file" : "`--sample`"),
                    first_ms / 1e3, "s", 2);
    }
  }
}

void time_scaling(const Bench& bench) {
  const int most = bench.settings().ranks;
  if (most < 2 || Bench::launcher(most).empty()) return bench.skip("Scaling", "it needs MPI and several cores");
  const uint64_t count = bench.count(1e9 * std::min(1.0, most / 16.0));
  const std::string map = bench.temporary("map.npy");
  // Loading takes all the cores, so the ranks are not bound. Finding the centre of mass only makes it load.
  const auto frame_ms = [&](int ranks, int threads) {
    const std::string script = bench.temporary("scaling.script");
    write_file(script, fmt::format("center mass\ncenter 0,0,0\nthreads {}\n", threads));
    const Words unbound{"env", "OMPI_MCA_hwloc_base_binding_policy=none", "PRTE_MCA_hwloc_default_binding_policy=none"};
    const Words options{"--mode",  "los", "--backend", "simd", "--center",    "0,0,0",
                        "--width", "1.5", "--period",  "0",    "--benchmark", "9",
                        "-o",      map,   "--script",  script, "--threads",   std::to_string(most / ranks)};
    const std::string output =
        Bench::run((ranks > 1 ? unbound + Bench::launcher(ranks) : Words{}) + hubble() + box_of(count) + options);
    const auto figures = nlohmann::json::parse(lines(output).back());
    Bench::require(figures.at("threads") == threads && figures.at("ranks") == ranks,
                   "it ran on other threads or ranks");
    return figures.at("frame_ms").get<double>();
  };
  const auto work = [&](int ranks) { return fmt::format("`los`, {}, 768², {} ranks", short_count(count), ranks); };

  const double threaded_ms = frame_ms(1, most);
  const Map threaded = read_map(map);
  double ms = frame_ms(1, 1);
  for (int ranks = 1; ranks < most;) {
    const int fewer = std::exchange(ranks, std::min(2 * ranks, most));
    const double fewer_ms = std::exchange(ms, frame_ms(ranks, 1));
    require_accuracy(read_map(map), threaded, Mode::los);
    bench.faster({work(ranks), ms, fmt::format("{} rank{}", fewer, fewer > 1 ? "s" : ""), fewer_ms}, 1);
  }
  bench.faster({work(most), ms, fmt::format("{} threads", most), threaded_ms}, 0.8);
}

// The ranks are launched as a user would, with the launcher's own binding.
void race_on_node(const Bench& bench, Backend backend, Mode mode, double width) {
  const int ranks = bench.settings().ranks;
  const uint64_t count = bench.count(1e8);
  const std::string map = bench.temporary("map.npy"), name = name_of(mode).substr(1, name_of(mode).size() - 2);
  const Words frames =
      hubble() + box_of(count) + Words{"--mode",   name,        "--backend",   std::string(name_of(backend)),
                                       "--center", "0,0,0",     "--width",     fmt::format("{}", width),
                                       "--size",   "1920x1080", "--benchmark", "16",
                                       "-o",       map};
  const auto frame_ms = [](const Words& command) {
    return nlohmann::json::parse(lines(Bench::run(command)).back()).at("frame_ms").get<double>();
  };
  const double threaded_ms = frame_ms(frames + Words{"--threads", std::to_string(ranks)});
  const Map threaded = read_map(map, {1920, 1080});
  const auto race = [&](const Words& setting, const std::string& how, double target) {
    const double ms = frame_ms(Words{"env", "-u", "OMP_NUM_THREADS"} + setting + Bench::launcher(ranks) + frames);
    require_accuracy(read_map(map, threaded.size), threaded, mode);
    bench.within({fmt::format("{}, {}, 1920×1080, width {}, {}{} ranks{}", name_of(mode), short_count(count), width,
                              backend == Backend::cuda ? "one GPU, " : "", ranks, how),
                  ms, fmt::format("{} threads", ranks), threaded_ms},
                 target);
  };
  // The target goes with what users get by default, which is a pool on a GPU alone.
  race({"HUBBLE_POOLS=1"}, " in one pool", backend == Backend::cuda ? 1.5 : 0);
  race({fmt::format("HUBBLE_POOLS={}", ranks)}, " kept apart", backend == Backend::cuda ? 0 : 1.25);
}

void time_node(const Bench& bench) {
  if (bench.settings().ranks < 2 || Bench::launcher(2).empty())
    return bench.skip("Ranks on one node", "it needs MPI and several cores");
  for (const auto& [backend, name] : fast_backends()) {
    for (const Mode mode : {Mode::max, Mode::project}) race_on_node(bench, backend, mode, 1);
  }
  race_on_node(bench, Backend::simd, Mode::project, 0.05);
}

const Suite node{"node", "a frame of 1e8 particles on a node's ranks, beside one rank's threads", time_node};
const Suite start{"start", "from the program's start to a saved frame, beside cat", time_start};
const Suite scaling{"scaling", "a frame of 1e9 particles on 1 to 16 ranks, beside threads", time_scaling};

}  // namespace
}  // namespace hubble::bench
