#include "searched.hpp"

#include <numbers>

#include "core/local_context.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

double kernel(double r, double h) {
  const auto cubed = [](double x) { return x > 0 ? x * x * x : 0; };
  return r < 2 * h ? (cubed(2 - r / h) / 4 - cubed(1 - r / h)) / (std::numbers::pi * cubed(h)) : 0;
}

}  // namespace

Searched::Searched(const World& world, std::shared_ptr<const Snapshot> snapshot) : shard_(world, std::move(snapshot)) {
  const Hush hush;
  shard_.load({});
}

double Searched::search(Processor processor, Estimator estimator) {
  const std::array<std::string, 2> names{"h", "density"};
  for (Group& group : shard_.groups()) {
    for (const std::string& name : names) group.drop(name);
  }
  shard_.set_smoothing({.estimator = estimator, .resmooth = true, .processor = processor},
                       shard_.snapshot().info().period);
  const Hush hush;
  const Stopwatch watch;
  shard_.choose({}, names);
  return watch.milliseconds();
}

void Searched::check_some(Estimator estimator) const {
  const World& world = shard_.world();
  const Group& group = shard_.groups().at(0);
  const Group::Positions positions = group.positions();
  const Field &h = group.field("h"), &mass = group.field("mass");
  const double scattered = estimator == Estimator::symmetric ? 0.5 : 0;
  constexpr size_t checks = 8;
  for (size_t check = 0; check < checks; ++check) {
    const size_t own = group.size() * check / checks;
    const Sphere sphere = world.broadcast_value(Sphere{positions[own], 2 * h[own]});
    std::array<double, 3> sums{};  // The particles just inside the sphere, those not just outside it, and the density.
    for (size_t slot = 0; slot < group.size(); ++slot) {
      const double r = glm::length(wrap(positions[slot] - sphere.center, shard_.snapshot().info().period));
      sums[0] += r < sphere.radius * (1 - 1e-6) ? 1 : 0;
      sums[1] += r < sphere.radius * (1 + 1e-6) ? 1 : 0;
      sums[2] += mass[slot] * ((1 - scattered) * kernel(r, sphere.radius / 2) + scattered * kernel(r, h[slot]));
    }
    world.all_reduce(sums, Reduction::sum);
    const double density = world.broadcast_value(group.field("density")[own]);
    Bench::require(sums[0] < 32 && sums[1] >= 32 && std::abs(density / sums[2] - 1) < 2e-6,
                   "h or the density differs from brute force");
  }
}

std::vector<float> Searched::column(const char* name) const {
  std::vector<float> values(count());
  const std::vector<Part>& parts = shard_.snapshot().info().parts;
  for (const Group& group : shard_.groups()) {
    uint64_t start = 0;
    for (size_t part = 0; part < group.origin().part; ++part) start += parts[part].count;
    const Field& field = group.field(name);
    parallel_ranges(group.size(), 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t slot = begin; slot < end; ++slot) values.at(start + group.index_in_part(slot)) = field[slot];
    });
  }
  return values;
}

}  // namespace hubble::bench
