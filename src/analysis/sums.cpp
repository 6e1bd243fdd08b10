#include "analysis/sums.hpp"

#include <cmath>

namespace hubble::analysis {
namespace {

void add_run(const Run& run, const Run::Values& masses, const Run::Values& passed, double limit, double multiplicity,
             Moment& moment) {
  double count = 0, mass = 0, x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : count, mass, x, y, z)
  for (size_t i = 0; i < run.count; ++i) {
    const double dx = run.offsets[0][i], dy = run.offsets[1][i], dz = run.offsets[2][i], passes = passed[i];
    const double taken = dx * dx + dy * dy + dz * dz < limit ? passes : 0, weight = taken * masses[i];
    count += taken;
    mass += weight;
    x += weight * dx;
    y += weight * dy;
    z += weight * dz;
  }
  moment = {moment.count + count * multiplicity, moment.mass + mass, moment.weighted_offset + Vec3{x, y, z}};
}

}  // namespace

uint64_t count_passing(const World& world, const Patches& patches, StandIns stand_ins) {
  struct Sum {
    double count = 0;
  };
  const auto visit = [](const Patch& patch, Sum& sum) {
    size_t passing = patch.all_pass() ? patch.size() : 0;
    for (size_t i = 0; !patch.all_pass() && i < patch.size(); ++i) passing += patch.passes(patch.begin() + i) ? 1 : 0;
    sum.count += static_cast<double>(passing) * patch.multiplicity();
  };
  return std::llround(sum_all<Sum>(world, patches, visit, patches.outline(stand_ins_for_all, stand_ins)).count);
}

Moment moment_within(const World& world, const Patches& patches, Sphere sphere, Vec3 period, StandIns stand_ins) {
  const double limit = sphere.radius * sphere.radius;
  const auto visit = [&](const Patch& patch, Moment& moment) {
    const Distances distances = patch.distances(sphere.center, period);
    if (distances.nearest >= limit) return;
    const Interval each = patch.field(0).bounds(patch.cell());
    const bool whole = distances.farthest < limit && patch.all_pass() && patch.is_in_one_image(sphere.center, period);
    if (whole && each.low == each.high) {
      const auto count = static_cast<double>(patch.size());
      moment.count += count * patch.multiplicity();
      moment.mass += count * each.low;
      moment.weighted_offset += count * each.low * wrap(patch.mean_position() - sphere.center, period);
      return;
    }
    Run::Values masses, passed;
    passed.fill(1);
    patch.for_each_run(sphere.center, period, [&](const Run& run) {
      run.read(patch.field(0), masses);
      for (size_t i = 0; !patch.all_pass() && i < run.count; ++i) passed[i] = patch.passes(run.begin + i) ? 1 : 0;
      add_run(run, masses, passed, limit, patch.multiplicity(), moment);
    });
  };
  const auto is_small = patches.outline(stand_ins_for_all, stand_ins).quest.takes_stand_in;
  const auto takes_stand_in = [&](const Region& region) {
    if (stand_ins != StandIns::exact_sums)
      return limit < infinity ? largest(region.box.size()) < sphere.radius / 2 : is_small(region);
    return distances_to(region.box, sphere.center, period).farthest < limit &&
           is_in_one_image(region.box, sphere.center, period);
  };
  return sum_all<Moment>(world, patches, visit,
                         {sphere, period, {.takes_stand_in = takes_stand_in, .stand_ins = stand_ins}});
}

}  // namespace hubble::analysis
