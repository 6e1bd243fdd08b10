// Sums over threads and ranks.
#pragma once

#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "analysis/patch.hpp"
#include "parallel/world.hpp"

namespace hubble::analysis {

inline constexpr uint64_t stand_ins_for_all = 64;  // They make an outline of an atlas: see Patches::outline().

// Collective. Calls visit(patch, bins) for every patch within reach, and returns the bins summed over all threads and
// ranks. A Bin holds nothing but doubles, which count exactly up to 2^53.
template <class Bin, class Visit>
std::vector<Bin> sum_bins(const World& world, const Patches& patches, size_t count, Visit visit,
                          const Reach& reach = {}) {
  static_assert(std::is_trivially_copyable_v<Bin> && sizeof(Bin) % sizeof(double) == 0);
  std::vector<double> total(count * (sizeof(Bin) / sizeof(double))), part(total.size());
  world.together([&] {
    for (const std::vector<Bin>& bins : patches.tally(std::vector<Bin>(count), visit, reach)) {
      std::memcpy(part.data(), bins.data(), count * sizeof(Bin));
      for (size_t i = 0; i < total.size(); ++i) total[i] += part[i];
    }
  });
  world.all_reduce(total, Reduction::sum);
  std::vector<Bin> bins(count);
  std::memcpy(static_cast<void*>(bins.data()), total.data(), count * sizeof(Bin));
  return bins;
}

// The same with one bin: visit(patch, bin).
template <class Bin, class Visit>
Bin sum_all(const World& world, const Patches& patches, Visit visit, const Reach& reach = {}) {
  const auto visit_first = [&](const Patch& patch, std::span<Bin> bins) { visit(patch, bins[0]); };
  return sum_bins<Bin>(world, patches, 1, visit_first, reach)[0];
}

// Collective.
uint64_t count_passing(const World& world, const Patches& patches, StandIns stand_ins = StandIns::exact_sums);

struct Moment {
  double count = 0;
  double mass = 0;
  Vec3 weighted_offset{0};  // From the sphere's centre, by mass.

  void add(double particle_mass, Vec3 offset, double multiplicity = 1) {
    count += multiplicity;
    mass += particle_mass;
    weighted_offset += particle_mass * offset;
  }
};

// Collective. The patches' first field is the mass. The radius may be infinite. Unless the sums must be exact, an atlas
// has stand-ins for the regions that are small beside the sphere.
Moment moment_within(const World& world, const Patches& patches, Sphere sphere, Vec3 period,
                     StandIns stand_ins = StandIns::exact_sums);

}  // namespace hubble::analysis
