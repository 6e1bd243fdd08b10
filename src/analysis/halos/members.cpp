#include "analysis/halos/members.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/center.hpp"
#include "analysis/halos/exact_sum.hpp"
#include "analysis/halos/shrinking.hpp"
#include "dataset/unsigned_ids.hpp"

namespace hubble::halos {
namespace {

// The sums over some of a halo's members.
struct Tally {
  uint64_t count = 0;
  OrderedId lowest_id{1};  // Above any id.
  std::array<ExactSum, all_families.size()> family_mass;
  ExactSum boundary_mass;
  ExactSum moving_mass;  // Of the members that have a velocity.
  ExactVector momentum;
  // These three are of the members that have mass.
  Box bounds;
  Vec3 leftmost{infinity};
  double heaviest = 0;  // The largest weight.

  void include(Vec3 position) {
    bounds.include(position);
    if (std::tie(position.x, position.y, position.z) < std::tie(leftmost.x, leftmost.y, leftmost.z))
      leftmost = position;
  }
  void add(const Tally& other) {
    count += other.count;
    lowest_id = std::min(lowest_id, other.lowest_id);
    for (size_t family = 0; family < family_mass.size(); ++family) family_mass[family].add(other.family_mass[family]);
    boundary_mass.add(other.boundary_mass);
    moving_mass.add(other.moving_mass);
    momentum.add(other.momentum);
    if (!other.bounds.empty()) include(other.leftmost);
    bounds.include(other.bounds);
    heaviest = std::max(heaviest, other.heaviest);
  }
};

struct Scales {
  explicit Scales(const Population& population)
      : mass(population.heaviest), momentum(population.heaviest * population.fastest) {}

  FixedPoint mass, momentum;
};

// Reads the members in one group's cells.
class MemberReader {
 public:
  MemberReader(const Population& population, const Group& group, std::span<const int64_t> labels)
      : group_(group),
        labels_(labels),
        positions_(group),
        mass_(group.field("mass")),
        zoom_(population.zoom),
        scales_(population),
        ids_(population.subject.shard.read_ids(group)) {
    for (int axis = 0; axis < 3; ++axis)
      velocity_[axis] = has_velocities(group) ? group.field(velocity_names[axis]) : Field(NAN);
    const auto index_of = [&](size_t slot) { return group.index_in_part(slot); };
    are_unsigned_ = has_unsigned_id(population.subject.shard.snapshot(), group.origin().part, ids_.span(), index_of);
  }

  void read(Cell cell, Yield<Tally>& tallies, Yield<Member>& members) const {
    std::vector<uint64_t> entries;  // A halo in the high half, and a slot in the low one.
    for (uint64_t slot = cell.begin; slot < cell.begin + cell.count; ++slot) {
      if (labels_[slot] != no_halo) entries.push_back(static_cast<uint64_t>(labels_[slot]) << 32 | slot);
    }
    std::ranges::sort(entries);
    members.items.reserve(entries.size());
    for (size_t i = 0; i < entries.size();) {
      const auto halo = static_cast<uint32_t>(entries[i] >> 32);
      Tally tally;
      for (; i < entries.size() && entries[i] >> 32 == halo; ++i)
        add(static_cast<uint32_t>(entries[i]), tally, members);
      tallies.items.push_back(tally);
      tallies.close(halo);
      members.close(halo);
    }
  }

 private:
  OrderedId ordered(int64_t id) const { return {id < 0 && !are_unsigned_ ? -1 : 0, static_cast<uint64_t>(id)}; }

  void add(size_t slot, Tally& tally, Yield<Member>& members) const {
    ++tally.count;
    tally.lowest_id = std::min(tally.lowest_id, ordered(ids_[slot]));
    const double mass = mass_[slot];
    if (!(mass > 0)) return;
    const int64_t steps = scales_.mass.steps(mass);
    const bool is_boundary = zoom_.is_boundary(group_.family(), mass);
    tally.family_mass[static_cast<size_t>(group_.family())].add(steps);
    if (is_boundary) tally.boundary_mass.add(steps);
    const Vec3 velocity{velocity_[0][slot], velocity_[1][slot], velocity_[2][slot]};
    if (!std::isnan(velocity.x + velocity.y + velocity.z)) {
      tally.moving_mass.add(steps);
      tally.momentum.add(mass * velocity, scales_.momentum);
    }
    // One heavy particle would otherwise outweigh the core of a small halo. Adding zero makes -0 and 0 alike.
    const Member member{positions_[slot] + 0.0, is_boundary ? zoom_.resolved_mass : mass};
    tally.include(member.position);
    tally.heaviest = std::max(tally.heaviest, member.weight);
    members.items.push_back(member);
  }

  const Group& group_;
  std::span<const int64_t> labels_;
  Group::Positions positions_;
  Field mass_;
  std::array<Field, 3> velocity_;
  Zoom zoom_;
  Scales scales_;
  Buffer<int64_t> ids_;
  bool are_unsigned_ = false;
};

struct Summed {
  Described described;
  Outline outline;
};

Summed summed_up(std::span<const Tally> tallies, const Scales& scales) {
  Tally all;
  for (const Tally& tally : tallies) all.add(tally);
  Halo halo{.count = all.count, .mass = 0};
  for (size_t family = 0; family < all.family_mass.size(); ++family)
    halo.mass += halo.family_mass[family] = scales.mass.value(all.family_mass[family].steps());
  if (all.bounds.empty()) return {{halo, all.lowest_id}};
  halo.heavy_share = scales.mass.value(all.boundary_mass.steps()) / halo.mass;
  if (const double moving = scales.mass.value(all.moving_mass.steps()); moving > 0)
    halo.velocity = all.momentum.value(scales.momentum) / moving;
  return {{halo, all.lowest_id}, {all.count, {all.leftmost, glm::length(all.bounds.size())}, all.heaviest}};
}

}  // namespace

std::vector<Described> describe_members(const Population& population, const Labels& labels, size_t count) {
  const World& world = population.world();
  std::vector<Yield<Tally>> tallies;
  std::vector<Yield<Member>> members;
  world.together([&] {
    for (size_t k = 0; k < labels.size(); ++k) {
      const std::span<const Cell> cells = population.groups[k]->cells();
      const MemberReader reader(population, *population.groups[k], labels[k].span());
      const size_t first = tallies.size();
      tallies.resize(first + cells.size());
      members.resize(tallies.size());
      parallel_for(cells.size(),
                   [&](size_t cell, int) { reader.read(cells[cell], tallies[first + cell], members[first + cell]); });
    }
  });

  std::vector<Summed> sums(count);
  const Owned<Tally> owned(world, bundles_of(tallies));
  world.together([&] {
    owned.for_each([&, scales = Scales(population)](uint32_t halo, std::span<const Tally> parts) {
      sums[halo] = summed_up(parts, scales);
    });
  });
  share_from_owners(world, sums);

  std::vector<Outline> outlines(count);
  std::ranges::transform(sums, outlines.begin(), &Summed::outline);
  const std::vector<Sphere> spheres = shrink_spheres(world, bundles_of(members), outlines, population.subject.period);
  std::vector<Described> described(count);
  for (size_t halo = 0; halo < count; ++halo) {
    described[halo] = sums[halo].described;
    described[halo].halo.position = into_box(population.subject, spheres[halo].center);
    described[halo].halo.radius = spheres[halo].radius;
  }
  return described;
}

}  // namespace hubble::halos
