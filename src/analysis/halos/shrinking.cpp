#include "analysis/halos/shrinking.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "analysis/center.hpp"
#include "analysis/halos/exact_sum.hpp"
#include "analysis/halos/offsets.hpp"

namespace hubble::halos {
namespace {

constexpr int most_spheres = 400;
constexpr int most_retreats = 3;
constexpr double safe_margin = 1.000001;       // A radius that is meant to hold all is this much larger.
constexpr uint64_t fewest_to_share = 1 << 14;  // One thread always takes a halo of fewer members.

// The sums over the members in a sphere. They are whole numbers, so that ranks can add them as such.
struct Catch {
  uint64_t count = 0;
  ExactSum weight, spread;
  ExactVector moment;

  void add(const Catch& other) {
    count += other.count;
    weight.add(other.weight);
    spread.add(other.spread);
    moment.add(other.moment);
  }
};

struct Haul {
  Catch sums;
  double farthest2 = 0;
};

// One halo's sphere. The first finds the centre of mass, and the second the size. Each later one is a little smaller,
// about the centre of mass of the last. Members that it leaves out are not looked at again.
class Shrinker {
 public:
  Shrinker(const Outline& outline, Vec3 period)
      : nearest_(period),
        sphere_{outline.around.center, safe_margin * outline.around.radius},
        per_weight_(1 / outline.heaviest) {}

  bool is_done() const { return is_done_; }
  Sphere result() const { return {sphere_.center, size_}; }

  // Moves the members that are in the sphere to the front.
  Haul look_at(std::span<Member> members) const {
    const auto [center, radius] = sphere_;
    const FixedPoint weights(1), lengths(radius), squares(radius * radius);
    Haul haul;
    for (Member& member : members) {
      const Vec3 offset = nearest_(member.position - center);
      const double distance2 = glm::dot(offset, offset), weight = member.weight * per_weight_;
      if (distance2 > radius * radius) continue;
      haul.sums.weight.add(weights.steps(weight));
      haul.sums.moment.add(weight * offset, lengths);
      haul.sums.spread.add(squares.steps(weight * distance2));
      haul.farthest2 = std::max(haul.farthest2, distance2);
      std::swap(member, members[haul.sums.count++]);
    }
    return haul;
  }

  // Chooses the next sphere, and returns whether the members outside this one are left out from now on.
  bool advance(const Haul& haul) {
    const Catch& sums = haul.sums;
    const double weight = FixedPoint(1).value(sums.weight.steps()), radius = sphere_.radius;
    const auto count = static_cast<double>(sums.count);
    const bool has_too_few = count < fewest_ || weight <= 0;
    is_done_ = ++spheres_ == most_spheres;
    // A sphere between two clumps could lose both at once, so it tries again with a smaller step.
    if (spheres_ > 2 && (has_too_few || 2 * count < last_count_) && retreats_ < most_retreats) {
      ++retreats_;
      sphere_.radius = std::sqrt(radius * reach_);
      return false;
    }
    is_done_ |= has_too_few;
    if (has_too_few) return false;

    const Vec3 shift = sums.moment.value(FixedPoint(radius)) / weight;
    if (spheres_ == 1) fewest_ = std::min(count, fewest_in_last_sphere(count));
    if (spheres_ == 2) size_ = 2 * std::sqrt(FixedPoint(radius * radius).value(sums.spread.steps()) / weight);
    reach_ = std::sqrt(haul.farthest2);
    sphere_.center += shift;
    sphere_.radius = spheres_ == 1 ? safe_margin * (reach_ + glm::length(shift)) : shrinking_factor * reach_;
    last_count_ = count;
    retreats_ = 0;
    is_done_ |= reach_ == 0;
    return true;
  }

 private:
  NearestImage nearest_;
  Sphere sphere_;
  double per_weight_;
  double reach_ = 0;  // The distance of the farthest member in the last sphere.
  double size_ = 0;
  double fewest_ = 0;
  double last_count_ = 0;
  int spheres_ = 0;
  int retreats_ = 0;
  bool is_done_ = false;
};

Sphere shrink_alone(Shrinker shrinker, std::span<Member> members) {
  while (!shrinker.is_done()) {
    const Haul haul = shrinker.look_at(members);
    if (shrinker.advance(haul)) members = members.first(haul.sums.count);
  }
  return shrinker.result();
}

// Collective. For each halo, the total of its bundles' hauls on all ranks.
std::vector<Haul> totals_of(const World& world, std::span<const Bundle<Member>> bundles, std::span<const Haul> hauls,
                            size_t halos) {
  std::vector<Catch> sums(halos);
  std::vector<double> farthest2(halos);
  for (size_t i = 0; i < bundles.size(); ++i) {
    sums[bundles[i].halo].add(hauls[i].sums);
    farthest2[bundles[i].halo] = std::max(farthest2[bundles[i].halo], hauls[i].farthest2);
  }
  std::vector<uint64_t> words(halos * sizeof(Catch) / sizeof(uint64_t));
  std::memcpy(words.data(), sums.data(), halos * sizeof(Catch));
  world.all_reduce(words, Reduction::sum);
  std::memcpy(static_cast<void*>(sums.data()), words.data(), halos * sizeof(Catch));
  world.all_reduce(farthest2, Reduction::max);
  std::vector<Haul> totals(halos);
  for (size_t halo = 0; halo < halos; ++halo) totals[halo] = {sums[halo], farthest2[halo]};
  return totals;
}

// Collective. The members stay where they are, and all threads of all ranks take each step of all these haloes
// together. A bundle's halo is an index among the shrinkers.
void shrink_in_step(const World& world, std::vector<Bundle<Member>> bundles, std::span<Shrinker> shrinkers) {
  while (!std::ranges::all_of(shrinkers, &Shrinker::is_done)) {
    std::vector<Haul> hauls(bundles.size());
    world.together([&] {
      parallel_for(bundles.size(),
                   [&](size_t i, int) { hauls[i] = shrinkers[bundles[i].halo].look_at(bundles[i].items); });
    });
    const std::vector<Haul> totals = totals_of(world, bundles, hauls, shrinkers.size());
    std::vector<bool> narrows(shrinkers.size());
    for (size_t k = 0; k < shrinkers.size(); ++k)
      narrows[k] = !shrinkers[k].is_done() && shrinkers[k].advance(totals[k]);
    for (size_t i = 0; i < bundles.size(); ++i) {
      if (narrows[bundles[i].halo]) bundles[i].items = bundles[i].items.first(hauls[i].sums.count);
    }
    std::erase_if(bundles,
                  [&](const Bundle<Member>& one) { return one.items.empty() || shrinkers[one.halo].is_done(); });
  }
}

// Collective. Those that would be too much for one thread, rising.
std::vector<uint32_t> largest_among(const World& world, std::span<const Outline> outlines) {
  uint64_t members = 0;
  for (const Outline& outline : outlines) members += outline.count;
  const auto threads = world.reduced<uint64_t>(thread_count(), Reduction::sum);
  std::vector<uint32_t> largest;
  for (uint32_t halo = 0; halo < outlines.size(); ++halo) {
    if (outlines[halo].count >= std::max(fewest_to_share, members / (16 * threads))) largest.push_back(halo);
  }
  return largest;
}

}  // namespace

std::vector<Sphere> shrink_spheres(const World& world, std::vector<Bundle<Member>> bundles,
                                   std::span<const Outline> outlines, Vec3 period) {
  const std::vector<uint32_t> largest = largest_among(world, outlines);
  std::vector<Bundle<Member>> staying;
  std::erase_if(bundles, [&](const Bundle<Member>& bundle) {
    const auto found = std::ranges::lower_bound(largest, bundle.halo);
    const bool stays = found != largest.end() && *found == bundle.halo;
    if (stays) staying.push_back({static_cast<uint32_t>(found - largest.begin()), bundle.items});
    return stays;
  });

  std::vector<Sphere> spheres(outlines.size(), {Vec3{NAN}, NAN});
  const Owned<Member> owned(world, std::move(bundles));
  world.together([&] {
    owned.for_each([&](uint32_t halo, std::span<Member> members) {
      spheres[halo] = shrink_alone({outlines[halo], period}, members);
    });
  });
  share_from_owners(world, spheres);

  std::vector<Shrinker> shrinkers;
  shrinkers.reserve(largest.size());
  for (const uint32_t halo : largest) shrinkers.emplace_back(outlines[halo], period);
  shrink_in_step(world, std::move(staying), shrinkers);
  for (size_t k = 0; k < largest.size(); ++k) spheres[largest[k]] = shrinkers[k].result();
  return spheres;
}

}  // namespace hubble::halos
