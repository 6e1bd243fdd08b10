// Frames beside those of datashader, pynbody and py-sphviewer2, on the same particles and threads.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"
#include "io/open.hpp"

namespace hubble::bench {
namespace {

struct Course {
  std::string name;
  View view;
  std::vector<double> zooms;
  bool has_targets = false;
};

void race(const Bench& bench, std::shared_ptr<const Snapshot> snapshot, Course course) {
  Frames frames(World(), std::move(snapshot), Backend::simd);
  frames.draw(course.view, Mode::project, 0);  // Computes h where the file has none.
  if (!course.has_targets)
    course.view = {.center = frames.shard().bounds().middle(), .width = largest(frames.shard().bounds().size())};
  const std::string folder = save_columns(bench, frames.shard(), course.view.center);
  const auto versus = [&](const std::string& peer, Mode mode, double zoom, double target) {
    View view = course.view;
    view.width *= zoom;
    const std::string work = fmt::format("{}, {}{}, width {:.3g}, {} threads", name_of(mode), course.name,
                                         short_count(frames.shard().count()), view.width, thread_count());
    const double ms = frames.time(view, mode);
    if (!bench.python_has(peer)) return bench.report(fmt::format("{} ({} is not installed)", work, peer), ms, "ms");
    const std::string plain_name = name_of(mode).substr(1, name_of(mode).size() - 2);
    const auto figures = nlohmann::json::parse(
        bench.run_python("time_" + peer + ".py", {folder, plain_name, fmt::format("{}", view.width)}));
    bench.faster({work, ms, peer, figures.at("ms").get<double>()}, course.has_targets ? target : 0);
  };
  for (const Mode mode : {Mode::los, Mode::max}) versus("datashader", mode, 1, 8);
  for (const double zoom : course.zooms) versus("pynbody", Mode::project, zoom, 20);
  for (const double zoom : course.zooms) versus("pynbody", Mode::slice, zoom, 5);
  if (!course.has_targets) return;
  course.name = "1024², ";  // Its sides are powers of two, and it is set up for the unit box.
  course.view.size = {1024, 1024};
  for (const double zoom : course.zooms) versus("sphviewer2", Mode::project, zoom, 0);
}

void run_box(const Bench& bench) { race(bench, box_sample(bench.count(1e7)), {"", {}, {1, 0.1, 0.01}, true}); }

void run_real(const Bench& bench) {
  const std::string& path = bench.settings().snapshot;
  if (path.empty()) return bench.skip("A real snapshot", "name one with --snapshot");
  race(bench, open_snapshot(path), {std::filesystem::path(path).filename().string() + ", ", {}, {1}});
}

const Suite box{"peers", "frames of the box beside datashader, pynbody and py-sphviewer2", run_box};
const Suite real{"real", "the same for the file that --snapshot names", run_real};

}  // namespace
}  // namespace hubble::bench
