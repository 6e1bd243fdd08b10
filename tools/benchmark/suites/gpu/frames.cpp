// Frames of a billion particles on a GPU.
#include "frames.hpp"

#include "bare_read.hpp"
#include "core/error.hpp"
#include "dataset/samples/box.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 15;

void time_frames(const Bench& bench, Frames& frames, const View& view, Mode mode, const std::string& about,
                 double limit_ms, double read_ms = 0) {
  std::vector<double> kernels;
  const double ms = median_ms(repeats, [&](int frame) {
    frames.draw(view, mode, frame);
    kernels.push_back(frames.renderer().times().kernels);
  });
  Bench::require(frames.renderer().backend() == Backend::cuda, "the particles do not fit the GPU; lower --scale");
  frames.check();
  std::ranges::sort(kernels);
  const std::string work =
      fmt::format("GPU, {}, {}, 1920×1080{}", name_of(mode), short_count(frames.shard().count()), about);
  if (read_ms > 0) bench.faster({work + ", kernels", kernels[kernels.size() / 2], "bare read", read_ms}, 0.75);
  if (limit_ms > 0) return bench.at_most(work + ", whole frame", ms, "ms", limit_ms);
  bench.report(work + ", whole frame", ms, "ms");
}

void run(const Bench& bench) {
  if (available_backends().back() != Backend::cuda) return bench.skip("GPU frames", "there is no GPU");
  const uint64_t count = bench.count(1e9);
  const double read_ms = gpu_bare_read_ms(16 * count);
  Bench::require(read_ms > 0, "the particles do not fit the GPU; lower --scale");
  Frames frames(World(), box_sample(count), Backend::cuda);
  const View view{.width = 16.0 / 9, .size = {1920, 1080}};  // All the particles stay in view.
  for (const Mode mode : {Mode::los, Mode::max}) time_frames(bench, frames, view, mode, "", 11, read_ms);
  time_frames(bench, frames, view, Mode::project, "", 16);
  for (const Mode mode : {Mode::nearest, Mode::slice}) time_frames(bench, frames, view, mode, "", 0);
  const View flight{
      .center = {0.1, 0.2, 0.3}, .width = 0.5, .size = view.size, .period = Vec3{1}, .tile = true, .perspective = 0.4};
  time_frames(bench, frames, flight, Mode::max, ", in perspective inside the tiled box", 1000.0 / 60);

  Group& group = frames.shard().groups().at(0);
  group.set("mass", group.field("h"));  // Equal masses are not stored, so `los` read only 12 bytes a particle.
  time_frames(bench, frames, view, Mode::los, ", unequal masses", 11, read_ms);
}

const Suite suite{"gpu", "frames of 1e9 particles on a GPU, beside a bare read of its memory", run};

}  // namespace
}  // namespace hubble::bench
