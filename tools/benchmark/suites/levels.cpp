// Frames of merged particles: how near they come to the exact map, and what they cost beside plain frames.
#include <glm/ext/quaternion_trigonometric.hpp>

#include "core/stopwatch.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"
#include "io/open.hpp"

namespace hubble::bench {
namespace {

constexpr uint64_t coarse = 4'000'000, fine = 16'000'000;
const View whole_box{.rotation = glm::angleAxis(0.4, Vec3{1, 0, 0}), .size = {768, 768}, .period = Vec3{1}};

void build(const Bench& bench, Frames& frames, const std::string& name) {
  frames.draw(whole_box, Mode::project, 0);  // It may have to find the neighbours.
  const Stopwatch watch;
  frames.draw(whole_box, Mode::project, 0, {}, 1);
  bench.report("Building the levels of " + name, watch.seconds(), "s");
}

void compare(const Bench& bench, Frames& frames, const View& view, const std::string& work, uint64_t detail,
             double most_l1) {
  frames.draw(view, Mode::project, 3);
  const Map exact = frames.map();
  frames.draw(view, Mode::project, 3, {}, detail);
  if (!frames.likeness().is_merged) return bench.skip(work, "so few particles are drawn exactly");
  const Distance distance = distance_of(frames.map(), exact);
  const double ratio = frames.likeness().error.value() / distance.l1;
  bench.at_most(work + ": L1", 100 * distance.l1, "%", most_l1);
  bench.at_most("The error of its total", 1e6 * distance.total, "ppm", 100);
  bench.at_most(fmt::format("Its estimated L1 is too {} by", ratio > 1 ? "high" : "low"), std::max(ratio, 1 / ratio),
                "×", 2);
}

void compare_both(const Bench& bench, Frames& frames, const View& view, const std::string& name, double most_coarse,
                  double most_fine) {
  compare(bench, frames, view, fmt::format("{}, detail {}", name, short_count(coarse)), coarse, most_coarse);
  compare(bench, frames, view, fmt::format("{}, detail {}", name, short_count(fine)), fine, most_fine);
}

void race_plain_frames(const Bench& bench, Frames& frames, const std::string& name) {
  for (const uint64_t detail : {coarse, fine}) {
    if (detail >= frames.shard().count()) continue;
    Frames plain(World(), box_sample(detail), Backend::simd);
    const std::vector<double> ms =
        median_ms(15, {[&](int frame) { frames.draw(whole_box, Mode::project, frame, {}, detail); },
                       [&](int frame) { plain.draw(whole_box, Mode::project, frame); }});
    bench.within({fmt::format("{}, detail {}", name, short_count(detail)), ms[0], "as many plain particles", ms[1]},
                 1.3);
  }
}

void run_on_cpu(const Bench& bench) {
  for (const double usual : {1e7, 1e8, 1e9}) {
    Frames frames(World(), box_sample(bench.count(usual)), Backend::simd);
    const std::string name = "the box of " + short_count(frames.shard().count());
    build(bench, frames, name);
    if (usual == 1e9) compare_both(bench, frames, whole_box, "`project` of " + name, 2, 1);
    race_plain_frames(bench, frames, "A frame of " + name);
  }
}

void run_on_snapshot(const Bench& bench) {
  if (bench.settings().snapshot.empty()) return bench.skip("Merged levels of a simulation", "give --snapshot");
  const std::shared_ptr<const Snapshot> snapshot = open_snapshot(bench.settings().snapshot);
  const Vec3 period = snapshot->info().period;
  Frames frames(World(), snapshot, Backend::simd);
  frames.shard().set_smoothing({}, period);
  View view = whole_box;
  view.center = frames.shard().bounds().middle();
  view.width = largest(frames.shard().bounds().size());
  view.period = period;
  const std::string name = "the snapshot of " + short_count(frames.shard().count());
  build(bench, frames, name);
  compare_both(bench, frames, view, "`project` of " + name, 5, 2);
}

void run_on_gpu(const Bench& bench) {
  if (available_backends().back() != Backend::cuda) return bench.skip("Merged levels on a GPU", "there is no GPU");
  constexpr uint64_t detail = 7'000'000;
  Frames frames(World(), box_sample(bench.count(1e9)), Backend::cuda);
  View view = whole_box;
  view.width = 16.0 / 9;
  view.size = {1920, 1080};
  const std::string name = fmt::format("GPU, `project`, {}, 1920×1080", short_count(frames.shard().count()));
  const std::string work = fmt::format("{}, detail {}", name, short_count(detail));
  compare(bench, frames, view, work, detail, 2);
  bench.at_most(work, median_ms(31, [&](int frame) { frames.draw(view, Mode::project, frame, {}, detail); }), "ms", 5);
  view.width = 0.01;
  bench.at_most(name + ", exact at width 0.01", frames.time(view, Mode::project, 31), "ms", 2);
}

const Suite on_cpu{"levels", "merged particles of the box: their error, and their time beside plain frames",
                   run_on_cpu};
const Suite on_snapshot{"levels-real", "their error in the simulation that --snapshot names", run_on_snapshot};
const Suite on_gpu{"levels-gpu", "their frames on a GPU, and an exact zoom", run_on_gpu};

}  // namespace
}  // namespace hubble::bench
