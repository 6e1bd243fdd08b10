// `import hubble`, from arrays to maps, beside py-sphviewer2. The timing is in peers/time_module.py.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/reading.hpp"
#include "dataset/samples/box.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

// One raw file a column.
std::string save_box(const Bench& bench, uint64_t particles) {
  const std::string folder = bench.temporary("box");
  std::filesystem::create_directory(folder);
  const Origin all{0, deal(particles, 0, 1).at(0)};
  const FileColumns columns = read_columns(*box_sample(particles), all, {"x", "y", "z", "mass", "h"});
  for (size_t c = 0; c < columns.names.size(); ++c) {
    AtomicFile file(fmt::format("{}/{}.f32", folder, columns.names[c]));
    file.write(std::as_bytes(columns.values[c].floats.span()));
    file.commit();
  }
  return folder;
}

void run(const Bench& bench) {
  if (!bench.python_has("hubble"))
    return bench.skip("The Python module", "install it, or put build/python on PYTHONPATH");
  const uint64_t particles = bench.count(1e7), maps = bench.count(1000), many = bench.count(10'000);
  const auto figures = nlohmann::json::parse(
      bench.run_python("time_module.py", {save_box(bench, particles), std::to_string(maps), std::to_string(many)}));
  const auto figure = [&](const std::string& name) { return figures.at(name).get<double>(); };

  Bench::require(figure("mass_error") < 1e-4, "the whole box keeps its mass");
  Bench::require(figure("first_l1") < 0.01, "first and later maps agree");
  Bench::require(figure("zoom_l1") < 0.01, "zooms agree with those that are streamed");
  const bool has_peer = figures.contains("peer_ms");
  if (has_peer) Bench::require(figure("peer_l1") < 0.06, "the map agrees with py-sphviewer2's");
  const auto race = [&](const std::string& work, const std::string& name, double target) {
    const std::string row = fmt::format("{}, {}, 1024², {} threads", work, short_count(particles), thread_count());
    if (!has_peer) return bench.report(row + " (py-sphviewer2 is not installed)", figure(name), "ms");
    bench.faster({row, figure(name), "py-sphviewer2", figure("peer_ms")}, target);
  };
  race("From float32 arrays to the first map", "first_float32_ms", 6);
  race("From float64 arrays to the first map", "first_float64_ms", 6);
  race("The second map, which builds the cells", "second_ms", 0);
  race("Later maps", "later_ms", 12);
  if (has_peer) bench.report("L1 between the two maps, in blocks of 16²", 100 * figure("peer_l1"), "%");

  for (const std::string centers : {"anywhere", "on_particles"}) {
    const std::string work =
        fmt::format("{} maps of 128², width 0.01, centred {}", maps, centers == "anywhere" ? centers : "on particles");
    bench.within({work, figure(centers + "_ms"), "a whole-box map", figure("later_ms")},
                 0.05 * static_cast<double>(maps));
  }
  bench.at_most("import hubble, after NumPy", figure("import_ms"), "ms", 200);
  bench.at_most(fmt::format("Memory gained over {} maps", many), figure("gained_mb"), "MB", 2);
}

const Suite suite{"python", "the Python module's maps of arrays, beside py-sphviewer2's", run};

}  // namespace
}  // namespace hubble::bench
