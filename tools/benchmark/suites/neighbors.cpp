// The neighbour search on the CPU: its time against pynbody's, and its memory.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/samples/box.hpp"
#include "io/open.hpp"
#include "resident.hpp"
#include "searched.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

// A search on the CPU, with the most memory that the particles and the search took on all ranks.
struct Weighed {
  Weighed(const Bench& bench, std::shared_ptr<const Snapshot> snapshot, Estimator estimator)
      : before(resident_bytes()), searched(bench.world(), std::move(snapshot)) {
    const double peak = peak_bytes_during([&] { ms = searched.search(Processor::cpu, estimator); });
    bytes_each = bench.world().reduced(peak - before, Reduction::sum) / static_cast<double>(searched.count());
  }

  double before;
  Searched searched;
  double ms = 0;
  double bytes_each = 0;
};

void race_pynbody(const Bench& bench, const Weighed& ours, const std::string& name, double period) {
  const std::string work =
      fmt::format("Densities and h, {}, {}, {} threads", name, short_count(ours.searched.count()), thread_count());
  if (!bench.python_has("pynbody")) {
    bench.report(work, ours.ms, "ms");
    return bench.skip(work + ", against pynbody", "it is not installed");
  }
  for (const char* column : {"x", "y", "z", "mass", "h", "density"}) {
    const std::vector<float> values = ours.searched.column(column);
    AtomicFile file(bench.temporary(fmt::format("{}.f32", column)));
    file.write(std::as_bytes(std::span(values)));
    file.commit();
  }
  const auto peer =
      nlohmann::json::parse(bench.run_python("neighbors.py", {bench.settings().scratch, fmt::format("{}", period)}));
  Bench::require(peer.at("agreeing").get<double>() > 0.999, "h or the density differs from pynbody's");
  bench.faster({work, ours.ms, "pynbody", peer.at("ms").get<double>()}, 15);
}

void run_alone(const Bench& bench) {
  const Weighed box(bench, box_sample(bench.count(1e7)), Estimator::gather);
  bench.at_most("The neighbour search's peak, with the particles", box.bytes_each, "bytes a particle", 100);
  race_pynbody(bench, box, "box", 1);

  const std::string& path = bench.settings().snapshot;
  const std::shared_ptr<const Snapshot> snapshot = path.empty() ? nullptr : open_snapshot(path);
  if (!snapshot || snapshot->info().parts.size() != 1)
    return bench.skip("The search of a simulation", "name one of a single family with --snapshot");
  race_pynbody(bench, {bench, snapshot, Estimator::gather}, std::filesystem::path(path).filename(),
               snapshot->info().period.x);
}

void run_on_ranks(const Bench& bench) {
  for (const Estimator estimator : {Estimator::gather, Estimator::symmetric}) {
    const Weighed box(bench, box_sample(bench.count(1e7)), estimator);
    box.searched.check_some(estimator);
    const std::string work =
        fmt::format("Densities and h, {}, {}, {} ranks", estimator == Estimator::gather ? "gather" : "symmetric",
                    short_count(box.searched.count()), bench.world().size());
    bench.report(work, box.ms, "ms");
    bench.at_most("Its peak, with the particles", box.bytes_each, "bytes a particle", 100);
  }
}

const Suite suite{"neighbors", "the neighbour search, against pynbody", run_alone};
const Suite on_ranks{"neighbors-ranks", "its time and memory under MPI", run_on_ranks, Suite::launched};

}  // namespace
}  // namespace hubble::bench
