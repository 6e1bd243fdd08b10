// Writing the atlas of a box, beside copying the result.
#include <filesystem>

#include "atlas_writing/write_atlas.hpp"
#include "core/stopwatch.hpp"
#include "frames.hpp"
#include "io/atlas/atlas.hpp"
#include "io/open.hpp"

namespace hubble::bench {
namespace {

constexpr uint64_t memory = 2'000'000'000;

struct Cost {
  double ms = 0;
  double copy_ms = 0;
  double peak_bytes = 0;
};

// Both end when the file is on the disk, so that neither leaves its work to the other.
double ms_to_disk(const std::string& path, const std::function<void()>& work) {
  const Stopwatch watch;
  work();
  Bench::run({"sync", path});
  return 1e3 * watch.seconds();
}

Cost cost_of(const Bench& bench, uint64_t count) {
  const std::string source = bench.temporary("source.pot"), atlas = bench.temporary("atlas.hdf5"),
                    copy = bench.temporary("copy.hdf5");
  ms_to_disk(source, [&] {
    Bench::run({Bench::program("hubble"), "--config", "/dev/null", "--sample", "box", "--particles",
                std::to_string(count), "--write", source});
  });
  Cost cost;
  cost.peak_bytes = peak_memory_of([&] {
    cost.ms = ms_to_disk(atlas, [&] {
      write_atlas(bench.world(), *open_snapshot(source), {.path = atlas, .memory = memory, .period = Vec3{1}});
    });
  });
  std::filesystem::remove(source);
  cost.copy_ms = ms_to_disk(copy, [&] { Bench::run({"cp", "--reflink=never", "--sparse=never", atlas, copy}); });

  const std::shared_ptr<const Snapshot> written = open_snapshot(copy);
  const io::atlas::StoredBlock root =
      io::atlas::atlas_of(*written)->blocks(0, io::atlas::atlas_of(*written)->root(0), 1)[0];
  Bench::require(root.particles == count && std::abs(root.amount - 1) < 1e-6, "particles were lost");
  for (const std::string& path : {atlas, copy}) std::filesystem::remove(path);
  return cost;
}

void time_writing(const Bench& bench) {
  const uint64_t few = bench.count(3e7), many = 10 * few;
  const Cost small = cost_of(bench, few), large = cost_of(bench, many);
  const std::string work = fmt::format("Writing the atlas of {} with `memory 2GB`", short_count(many));
  bench.within({work, large.ms, "`cp` of the result", large.copy_ms}, 6);
  bench.within({work, large.ms, "writing " + short_count(few), small.ms}, 12);
  bench.at_most("Its peak memory", large.peak_bytes / 1e9, "GB", memory / 1e9);
}

const Suite atlas{"atlas", "writing an atlas from a file, beside cp, and one ten times as large", time_writing};

}  // namespace
}  // namespace hubble::bench
