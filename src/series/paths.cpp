#include "series/paths.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/serial.hpp"
#include "core/threads.hpp"
#include "dataset/typical.hpp"

namespace hubble::series {
namespace {

constexpr size_t batch = 1 << 16;
constexpr size_t chord = 0, start = 1, end = 2;

// dx/ds for a stored velocity of 1, where s runs evenly through `span` of the header's time. In a comoving run that
// time is the expansion factor a, and dx/da = (peculiar velocity / a) / (a H). 0 where it cannot be known.
double rate(const SnapshotInfo& info, double span) {
  const Units& units = info.units;
  if (!units.cosmological) return span;
  if (!units.cosmology.known()) return 0;
  const double a = units.expansion;
  return span * std::pow(a, units.velocity_power - 2) / units.cosmology.hubble_at(a);
}

// 1 while a cubic can follow the particle, and 0 where it would fling it from its orbit. The test is how far the mean
// of the two velocities misses the chord, against their difference: neither changes with the motion of the whole halo.
// On a circle that ratio is 0.38 after a turn of 105 degrees, where the cubic is 3% of the radius off.
double trust_in_cubic(Vec3 moved, Vec3 near, Vec3 far) {
  constexpr double full = 0.38, none = 0.55;
  const double miss = glm::length(moved - 0.5 * (near + far)), change = 0.5 * glm::length(far - near);
  const bool is_nearly_straight = miss <= 0.05 * (glm::length(near) + glm::length(far));
  return is_nearly_straight ? 1 : std::clamp((none - miss / change) / (none - full), 0.0, 1.0);
}

// Collective.
double unit_of_lengths(const Shard& shard) {
  const Box& box = shard.bounds();
  const double farthest = largest(glm::max(glm::abs(box.low), glm::abs(box.high)));
  if (farthest > 0x1p-60 && farthest < 0x1p100) return 1;
  std::vector<const Group*> groups;
  for (const Group& group : shard.groups()) groups.push_back(&group);
  return std::ldexp(1.0, Magnitudes::round_exponent(typical_exponents(shard.world(), groups).length));
}

Buffer<double> partners_values(const Pool& own, std::span<const Partners> partners, const std::string& quantity) {
  Buffer<double> values = own.unknowns();
  for (const auto& [link, pool] : partners) link.pull(pool.values(quantity).span(), values.span());
  return values;
}

}  // namespace

Paths::Paths(const Pool& own, const SnapshotInfo& other, std::span<const Partners> partners, Vec3 period,
             Progress& progress) {
  const World& world = own.shard().world();
  unit_ = unit_of_lengths(own.shard());
  const SnapshotInfo& info = own.shard().snapshot().info();
  const double near_rate = rate(info, other.time - info.time), far_rate = rate(other, other.time - info.time);
  world.together([&] {
    paired_.resize(own.size());
    for (auto& term : terms_) {
      for (Buffer<float>& column : term) column = Buffer<float>(own.size());
    }
    for (const Partners& some : partners) {
      const std::span<const uint32_t> places = some.link.paired_seekers();
      serial_for(places.size(), [&](size_t i) { paired_[places[i]] = 1; });
    }
  });

  // First `start` and `end` hold dx/ds itself, or 0 where it is unknown.
  for (int axis = 0; axis < 3; ++axis) {
    const Buffer<double> x0 = own.values(position_names[axis]),
                         x1 = partners_values(own, partners, position_names[axis]);
    const Buffer<double> v0 = own.values(velocity_names[axis]),
                         v1 = partners_values(own, partners, velocity_names[axis]);
    const auto set_terms = [&, side = period[axis]](size_t begin, size_t stop, int) {
      for (size_t i = begin; i < stop; ++i) {
        double near = near_rate * v0[i], far = paired_[i] != 0 ? far_rate * v1[i] : near;
        if (!std::isfinite(near + far)) near = far = 0;
        double moved = paired_[i] != 0 ? x1[i] - x0[i] : near;
        // The periodic image that the velocities point to, if they agree with each other; else the nearest.
        const double expected = std::abs(far - near) < 0.25 * side ? 0.5 * (near + far) : 0;
        if (side > 0 && paired_[i] != 0) moved -= side * std::floor((moved - expected) / side + 0.5);
        terms_[chord][axis][i] = saturated(moved / unit_);
        terms_[start][axis][i] = saturated(near / unit_);
        terms_[end][axis][i] = saturated(far / unit_);
      }
    };
    world.together([&] { parallel_ranges(own.size(), batch, set_terms); });
    progress.advance();
  }

  std::atomic<uint64_t> judged = 0, doubtful = 0;
  const auto judge = [&](size_t begin, size_t stop, int) {
    uint64_t judged_here = 0, doubtful_here = 0;
    for (size_t i = begin; i < stop; ++i) {
      const Vec3 moved = at(chord, i), near = at(start, i), far = at(end, i);
      if (near == Vec3{0} && far == Vec3{0}) continue;  // With no velocities the path is straight.
      const double trust = trust_in_cubic(moved, near, far);
      for (int axis = 0; axis < 3; ++axis) {
        terms_[start][axis][i] = static_cast<float>(trust * (near[axis] - moved[axis]));
        terms_[end][axis][i] = static_cast<float>(trust * (far[axis] - moved[axis]));
      }
      judged_here += paired_[i];
      doubtful_here += trust < 1 ? 1 : 0;
    }
    judged += judged_here;
    doubtful += doubtful_here;
  };
  world.together([&] { parallel_ranges(own.size(), batch, judge); });
  std::array<uint64_t, 2> counts{judged, doubtful};
  world.all_reduce(counts, Reduction::sum);
  doubtful_ = static_cast<double>(counts[1]) / static_cast<double>(std::max<uint64_t>(counts[0], 1));
}

void Paths::restrain() {
  parallel_ranges(paired_.size(), batch, [&](size_t begin, size_t stop, int) {
    for (size_t i = begin; i < stop; ++i) {
      const double limit = paired_[i] != 0 ? 1.5 * glm::length(at(chord, i)) : 0;
      for (size_t term = paired_[i] != 0 ? start : chord; term < terms; ++term) {
        const double length = glm::length(at(term, i));
        if (length <= limit) continue;
        for (int axis = 0; axis < 3; ++axis) terms_[term][axis][i] *= static_cast<float>(limit / length);
      }
    }
  });
}

}  // namespace hubble::series
