// The neighbour search on a GPU, beside the same search on all the cores.
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"
#include "io/open.hpp"
#include "saved_map.hpp"
#include "suites/gpu/copy_on_card.hpp"

namespace hubble::bench {
namespace {

struct Results {
  explicit Results(const Searched& searched) : h(searched.column("h")), density(searched.column("density")) {}

  void require_equal(const Results& truth) const {
    const auto is_close = [](float a, float b) { return std::abs(a - b) <= 2e-6F * b; };
    Bench::require(h == truth.h && std::ranges::equal(density, truth.density, is_close),
                   "the GPU's h or density differs from the CPU's");
  }

  std::vector<float> h, density;
};

double median_search(Searched& searched) {
  std::array<double, 3> ms{};
  for (double& one : ms) one = searched.search(Processor::gpu);
  std::ranges::sort(ms);
  return ms[1];
}

void race(const Bench& bench, const std::shared_ptr<const Snapshot>& snapshot, const std::string& name,
          double limit_s) {
  Searched on_host(World(), snapshot);
  const std::string work = fmt::format("GPU, densities and h, {}, {}", name, short_count(on_host.count()));
  const std::string cores = fmt::format("{} threads", thread_count());
  const double cpu_ms = on_host.search(Processor::cpu);
  const Results truth(on_host);
  bench.faster({work + ", from and to the host", median_search(on_host), cores, cpu_ms}, 1);
  Results(on_host).require_equal(truth);

  Searched on_card(World(), copy_on_card(on_host, snapshot->info().period));
  const double ms = median_search(on_card);
  Results(on_card).require_equal(truth);
  bench.at_most(work + ", on the card", ms / 1e3, "s", limit_s);
}

void time_first_picture(const Bench& bench, const std::string& path) {
  const auto draw = [&](const char* backend) {
    const std::string saved = bench.temporary(fmt::format("{}.npy", backend));
    Bench::run({Bench::program("hubble"), "--config", "/dev/null", path, "--mode", "project", "--resmooth", "--backend",
                backend, "-o", saved});
    return saved;
  };
  std::string saved;
  const double ms = median_ms(3, [&](int) { saved = draw("auto"); });
  require_accuracy(read_map(saved), read_map(draw("simd")), Mode::project);
  bench.at_most("GPU, from the raw, cached file to the first exact `project`, whole process", ms / 1e3, "s", 2.5);
}

void run(const Bench& bench) {
  if (available_backends().back() != Backend::cuda) return bench.skip("The search on a GPU", "there is no GPU");
  race(bench, box_sample(bench.count(1e8)), "box", 0.6);
  const std::string& path = bench.settings().snapshot;
  if (path.empty()) return bench.skip("The search of a simulation on a GPU", "name one with --snapshot");
  race(bench, open_snapshot(path), std::filesystem::path(path).filename(), 0.8);
  time_first_picture(bench, path);
}

const Suite suite{"neighbors-gpu", "the neighbour search on a GPU, in the box and the --snapshot", run};

}  // namespace
}  // namespace hubble::bench
