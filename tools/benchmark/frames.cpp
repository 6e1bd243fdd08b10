#include "frames.hpp"

#include <filesystem>
#include <fstream>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/samples/galaxy.hpp"

namespace hubble::bench {

View turned(View view, int frame) {
  view.rotation = glm::angleAxis(glm::radians(7.0 * (frame + 1)), Vec3{0, 1, 0}) * view.rotation;
  return view;
}

std::string name_of(Mode mode) { return fmt::format("`{}`", info_of(mode).name); }

Distance distance_of(const Map& map, const Map& exact) {
  double sum = 0, absolute = 0, net = 0;
  for (size_t i = 0; i < exact.values.size(); ++i) {
    sum += exact.values[i];
    absolute += std::abs(map.values.at(i) - exact.values[i]);
    net += map.values[i] - exact.values[i];
  }
  return {absolute / sum, std::abs(net) / sum};
}

void require_accuracy(const Map& map, const Map& exact, Mode mode, double rounding) {
  double lit = 0, unequal = 0;
  for (size_t i = 0; i < exact.values.size(); ++i) {
    lit += exact.values[i] != 0 ? 1 : 0;
    unequal += std::abs(map.values.at(i) - exact.values[i]) <= rounding * exact.values[i] ? 0 : 1;
  }
  const double error = info_of(mode).is_weighted ? distance_of(map, exact).l1 : unequal / lit;
  Bench::require(error <= (mode == Mode::slice     ? 0.02
                           : mode == Mode::project ? 0.01
                                                   : 1e-3),
                 fmt::format("{} is off by {:.3g}", name_of(mode), error));
}

Frames::Frames(const World& world, std::shared_ptr<const Snapshot> snapshot, Backend backend)
    : shard_(world, std::move(snapshot)), renderer_(world, backend) {
  renderer_.wake();
  shard_.load({}, std::array<std::string, 2>{"density", "h"});
}

void Frames::draw(const View& view, Mode mode, int frame, const std::vector<std::string>& plugins, uint64_t detail) {
  interaction_ = {.view = turned(view, frame), .layers = {{.mode = mode}}, .detail = {detail}, .plugins = plugins};
  renderer_.draw(shard_, interaction_, maps_);
}

void Frames::check() {
  std::vector<ValueMap> exact;
  Renderer(shard_.world(), Backend::scalar).draw(shard_, interaction_, exact);
  if (shard_.world().is_master())
    require_accuracy(map(), exact[0].finish(), interaction_.layers[0].mode, interaction_.plugins.empty() ? 0 : 1e-4);
}

double Frames::time(const View& view, Mode mode, int repeats) {
  const double ms = median_ms(repeats, [&](int frame) { draw(view, mode, frame); });
  check();
  return ms;
}

std::shared_ptr<const Snapshot> galaxy_with_gas(uint64_t count) {
  constexpr uint64_t trial = 1'000'000;
  return galaxy_sample(count * trial / galaxy_sample(trial, 0)->info().parts.at(0).count, 0);
}

std::vector<std::pair<Backend, std::string>> fast_backends() {
  std::vector backends{std::pair{Backend::simd, fmt::format("{} threads", thread_count())}};
  if (available_backends().back() == Backend::cuda) backends.emplace_back(Backend::cuda, "GPU");
  return backends;
}

std::string save_columns(const Bench& bench, const Shard& shard, Vec3 center) {
  const std::string folder = bench.temporary("columns");
  std::filesystem::create_directory(folder);
  for (const std::string name : {"x", "y", "z", "mass", "h", "density"}) {
    AtomicFile file(fmt::format("{}/{}.f32", folder, name));
    const double shift = name.size() == 1 && name != "h" ? center[name[0] - 'x'] : 0;
    for (const Group& group : shard.groups()) {
      const Field& field = group.field(name);
      std::vector<float> values(group.size());
      for (size_t slot = 0; slot < values.size(); ++slot)
        values[group.order()[slot]] = static_cast<float>(field[slot] - shift);
      file.write(std::as_bytes(std::span(values)));
    }
    file.commit();
  }
  return folder;
}

double peak_memory_of(const std::function<void()>& work) {
  std::ofstream("/proc/self/clear_refs") << 5;  // Forgets the peak so far.
  work();
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  Bench::require(static_cast<bool>(status >> kilobytes), "the system does not tell a process's peak memory");
  return 1024 * kilobytes;
}

}  // namespace hubble::bench
