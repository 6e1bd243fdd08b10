#include "analysis/sample.hpp"

#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <tuple>

#include "analysis/sums.hpp"

namespace hubble::analysis {
namespace {

constexpr size_t leaf_points = 16, tightest_leaves = 96, other_leaves = 96;

// The number as a float, or where that cannot be, its digits alone.
float digits_of(double value) {
  int exponent = 0;
  return static_cast<float>(fits_float(value) ? value : std::frexp(value, &exponent));
}

// A hash of the position chooses, since nothing else at hand is the same for any number of ranks.
void hash_positions(const Group& group, size_t begin, size_t count, uint32_t* __restrict hashes) {
  const auto mixed = [](uint32_t hash, float value) { return std::rotl(hash, 11) + std::bit_cast<uint32_t>(value); };
  std::fill_n(hashes, count, 0);
  for (const char* name : position_names) {
    const Field& field = group.field(name);
    if (field.is_column()) {
      const float* values = field.terms()[0].column->values().data() + begin;
      for (size_t i = 0; i < count; ++i) hashes[i] = mixed(hashes[i], values[i]);
    } else {
      for (size_t i = 0; i < count; ++i) hashes[i] = mixed(hashes[i], digits_of(field[begin + i]));
    }
  }
  for (size_t i = 0; i < count; ++i) hashes[i] = (hashes[i] ^ hashes[i] >> 15) * 0x9e3779b1U;
}

uint32_t limit_for(double share) {
  return static_cast<uint32_t>(std::min(share, 1.0) * std::numeric_limits<uint32_t>::max());
}

// A merged point is taken as often as the particles that it stands for would be, if they were all of one mass.
void sample_merged(const Patch& patch, double share, std::vector<SamplePoint>& points) {
  const Field& mass = patch.field(0);
  const double mean = mass.sum(patch.cell(), patch.size()) / static_cast<double>(patch.size());
  std::vector<uint32_t> hashes(patch.size());
  hash_positions(patch.group(), patch.begin(), patch.size(), hashes.data());
  const Group::Positions positions = patch.group().positions();
  for (size_t i = 0, slot = patch.begin(); i < patch.size(); ++i, ++slot) {
    if (hashes[i] <= limit_for(share * (mean != 0 ? std::abs(mass[slot] / mean) : 1)))
      points.push_back({positions[slot], mean / patch.multiplicity(), patch.group().family()});
  }
}

void sample_patch(const Patch& patch, double share, std::vector<SamplePoint>& points) {
  share *= patch.multiplicity();
  if (patch.paged() != nullptr && patch.paged()->is_merged) return sample_merged(patch, share, points);
  const uint32_t limit = limit_for(share);
  std::array<uint32_t, 2048> hashes;
  const Group::Positions positions = patch.group().positions();
  const size_t end = patch.begin() + patch.size();
  for (size_t begin = patch.begin(); begin < end; begin += hashes.size()) {
    const size_t count = std::min(hashes.size(), end - begin);
    hash_positions(patch.group(), begin, count, hashes.data());
    for (size_t i = 0; i < count; ++i) {
      if (hashes[i] > limit) [[likely]] {
        continue;
      }
      if (!patch.passes(begin + i)) continue;
      points.push_back(
          {positions[begin + i], patch.field(0)[begin + i] / patch.multiplicity(), patch.group().family()});
    }
  }
}

auto key_of(const SamplePoint& point) {
  return std::tie(point.position.x, point.position.y, point.position.z, point.mass);
}

// Sorted, with each point once: a pile of particles at one position is in the sample whole or not at all.
void sort_and_thin(std::vector<SamplePoint>& points) {
  std::ranges::sort(points, {}, key_of);
  const auto are_equal = [&](const auto& a, const auto& b) { return key_of(a) == key_of(b); };
  points.erase(std::unique(points.begin(), points.end(), are_equal), points.end());
}

// Halves the points along their longest side, again and again.
void find_leaves(std::span<SamplePoint> points, std::vector<Sphere>& leaves) {
  Box box;
  for (const SamplePoint& point : points) box.include(point.position);
  const Vec3 size = box.size();
  const int axis = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;
  const size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + static_cast<ptrdiff_t>(half), {},
                           [axis](const SamplePoint& point) { return point.position[axis]; });
  if (points.size() <= leaf_points) return leaves.push_back({points[half].position, glm::length(size)});
  find_leaves(points.first(half), leaves);
  find_leaves(points.subspan(half), leaves);
}

// A collapsed clump beats any other. Among those, count / sqrt(radius) prefers a galaxy to a tight knot inside it, and
// one galaxy to a pair. Among the others it would choose the whole box, so the radius weighs more.
struct Clump {
  bool is_collapsed = false;
  double strength = -1;
  Sphere sphere;

  auto rank() const { return std::pair(is_collapsed, strength); }
};

// The density above which a sphere counts as collapsed. An open box is only as large as its particles reach, so that
// an isolated galaxy is less far above its mean.
double collapse_density(std::span<const SamplePoint> points, Vec3 period, double mass_share) {
  Box box;
  double mass = 0;
  for (const SamplePoint& point : points) {
    box.include(point.position);
    mass += point.mass;
  }
  const double volume = period.x * period.y * period.z;
  return volume > 0 ? 200 * mass / mass_share / volume : 10 * mass / std::pow(largest(box.size()), 3);
}

Clump clump_at(Vec3 center, std::span<const SamplePoint> points, Vec3 period, double threshold) {
  constexpr int dropped_bits = 50;  // Of the squared distance, which leaves four bins an octave.
  std::vector<std::pair<size_t, double>> bins(8192);
  Vec3 side;
  for (int axis = 0; axis < 3; ++axis) side[axis] = period[axis] > 0 ? period[axis] : infinity;
  for (const SamplePoint& point : points) {
    const Vec3 direct = glm::abs(point.position - center), offset = glm::min(direct, glm::abs(side - direct));
    auto& [count, mass] = bins[std::bit_cast<uint64_t>(glm::dot(offset, offset)) >> dropped_bits];
    ++count;
    mass += point.mass;
  }
  const size_t least = std::min<size_t>(24, points.size() / 2 + 1), most = std::max(least, points.size() / 2);
  Clump best;
  size_t count = 0;
  double mass = 0;
  for (uint64_t bin = 0; bin < bins.size() && count < most; ++bin) {
    count += bins[bin].first;
    mass += bins[bin].second;
    if (bins[bin].first == 0 || count < least) continue;
    const double radius = std::sqrt(std::bit_cast<double>((bin + 1) << dropped_bits));
    const bool collapsed = mass > threshold * 4 * std::numbers::pi / 3 * std::pow(radius, 3);
    const Clump clump{
        collapsed, static_cast<double>(count) / std::pow(radius, collapsed ? 0.5 : 1.5), {center, radius}};
    const bool is_local = collapsed || best.strength < 0 || count < most / 4;
    if (is_local && clump.rank() > best.rank()) best = clump;
  }
  return best;
}

}  // namespace

std::vector<SamplePoint> draw_sample(const World& world, const Patches& patches, double wanted, StandIns stand_ins) {
  const auto count = static_cast<double>(count_passing(world, patches, stand_ins));
  const Reach reach = patches.outline(stand_ins_for_all, stand_ins);
  std::vector<SamplePoint> all;
  // A second try is needed only if nearly all the particles are at a few positions.
  for (const double share : {std::min(1.0, wanted / std::max(count, 1.0)), 1.0}) {
    const auto visit = [&](const Patch& patch, std::vector<SamplePoint>& points) {
      sample_patch(patch, share, points);
    };
    std::vector<SamplePoint> mine;
    world.together([&] {
      for (const auto& points : patches.tally(mine, visit, reach))
        mine.insert(mine.end(), points.begin(), points.end());
      if (world.size() > 1) sort_and_thin(mine);
    });
    for (const auto& points : world.all_gather(mine)) all.insert(all.end(), points.begin(), points.end());
    if (!all.empty()) break;
  }
  sort_and_thin(all);
  return all;
}

Sphere main_clump(std::vector<SamplePoint> points, Vec3 period, double mass_share) {
  std::vector<Sphere> leaves;
  find_leaves(points, leaves);
  std::ranges::sort(leaves, {}, &Sphere::radius);
  std::vector<Vec3> centers;
  const size_t stride = leaves.size() / other_leaves + 1;
  for (size_t i = 0; i < leaves.size(); i += i < tightest_leaves ? 1 : stride) centers.push_back(leaves[i].center);
  const double threshold = collapse_density(points, period, mass_share);
  std::vector<Clump> clumps(centers.size());
  parallel_for(centers.size(), [&](size_t i, int) { clumps[i] = clump_at(centers[i], points, period, threshold); });
  const Sphere core = std::ranges::max(clumps, {}, &Clump::rank).sphere;
  return {core.center, 1.5 * core.radius};
}

std::optional<double> middle_of_arc(const std::vector<SamplePoint>& points, int axis, double period) {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<double> phases;  // In [0, 1].
  std::complex<double> resultant;
  double mass = 0;
  for (const SamplePoint& point : points) {
    const double turns = point.position[axis] / period;
    phases.push_back(turns - std::floor(turns));
    resultant += point.mass * std::polar(1.0, turn * phases.back());
    mass += point.mass;
  }
  std::ranges::sort(phases);
  phases.push_back(phases.front() + 1);
  size_t widest = 0;
  const auto gap = [&](size_t i) { return phases[i + 1] - phases[i]; };
  for (size_t i = 1; i < points.size(); ++i) widest = gap(i) > gap(widest) ? i : widest;
  if (gap(widest) > 0.2) return period * (phases[widest] + gap(widest) / 2 - 0.5);
  // A thin background does not hide a clump that holds most of the mass.
  if (std::abs(resultant) > 0.5 * mass) return period * std::arg(resultant) / turn;
  return std::nullopt;
}

}  // namespace hubble::analysis
