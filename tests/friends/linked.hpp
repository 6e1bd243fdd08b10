// Friends-of-friends groups as Hubble finds them and as brute force does, in forms that can be compared.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "dataset/friends.hpp"
#include "dataset/friends_of_arrays.hpp"
#include "dataset/shard.hpp"
#include "support/planted.hpp"
#include "support/support.hpp"

namespace hubble::test {

// For each particle in the file's order, the index of the first linked one of its group, or -1. The dark parts are
// linked and come first in the file, and the others join.
using Partition = std::vector<int64_t>;

inline double distance_between(Vec3 a, Vec3 b, Vec3 period, bool squared = false) {
  Vec3 offset = glm::abs(a - b);
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    if (offset[axis] > period[axis]) offset[axis] = std::fmod(offset[axis], period[axis]);
    offset[axis] = std::min(offset[axis], period[axis] - offset[axis]);
  }
  const double sum = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
  return squared ? sum : std::sqrt(sum);
}

inline Partition flood_fill(const std::vector<Vec3>& linked, const space::Linking& linking) {
  Partition firsts(linked.size(), space::no_group);
  std::vector<size_t> strangers(linked.size());
  std::iota(strangers.begin(), strangers.end(), 0);
  while (!strangers.empty()) {
    std::vector<size_t> members{strangers.front()};
    strangers.erase(strangers.begin());
    for (size_t done = 0; done < members.size(); ++done) {
      std::erase_if(strangers, [&](size_t other) {
        const bool is_friend = distance_between(linked[members[done]], linked[other], linking.period) <= linking.length;
        if (is_friend) members.push_back(other);
        return is_friend;
      });
    }
    if (members.size() < linking.least_members) continue;
    for (const size_t member : members) firsts[member] = static_cast<int64_t>(members[0]);
  }
  return firsts;
}

inline Partition groups_by_brute_force(const std::vector<PlantedPart>& parts, const space::Linking& linking) {
  std::vector<Vec3> linked, joining;
  for (const PlantedPart& part : parts) {
    std::vector<Vec3>& all = part.family == Family::dark ? linked : joining;
    all.insert(all.end(), part.positions.begin(), part.positions.end());
  }
  Partition firsts = flood_fill(linked, linking);
  for (const Vec3 joiner : joining) {
    const auto nearest = std::ranges::min_element(linked, {}, [&](Vec3 host) {
      return std::tuple(distance_between(joiner, host, linking.period, true), host.x, host.y, host.z);
    });
    const bool joins = nearest != linked.end() && distance_between(joiner, *nearest, linking.period) <= linking.length;
    firsts.push_back(joins ? firsts[nearest - linked.begin()] : space::no_group);
  }
  return firsts;
}

// Collective. Each rank gives 1 + the label of its own particles, and 0 for the others. The labels must have no gap.
inline Partition partition_of(std::vector<uint64_t> raised_labels, std::optional<uint64_t> group_count = {}) {
  world().all_reduce(raised_labels, Reduction::sum);
  Partition firsts, first_of_label(raised_labels.size() + 1, space::no_group);
  uint64_t count = 0, highest = 0;
  for (const uint64_t raised : raised_labels) {
    int64_t& first = first_of_label.at(raised);
    if (raised > 0 && first < 0) {
      first = static_cast<int64_t>(firsts.size());
      ++count;
    }
    highest = std::max(highest, raised);
    firsts.push_back(first);
  }
  CHECK(highest == count);
  if (group_count) CHECK(*group_count == count);
  return firsts;
}

// A snapshot that is loaded on all the test's ranks.
class Loaded {
 public:
  explicit Loaded(const std::vector<PlantedPart>& parts) : shard_(world(), plant(parts)) {
    shard_.load({});
    for (const Group& group : shard_.groups()) (group.family() == Family::dark ? linked_ : joining_).push_back(&group);
  }

  Partition groups(const space::Linking& linking, Processor processor) const {
    const space::Memberships found = find_friends(world(), linked_, joining_, linking, processor);
    std::vector<uint64_t> raised(shard_.snapshot().info().count());
    for (size_t i = 0; i < linked_.size(); ++i) enter(*linked_[i], found.linked.at(i), raised);
    for (size_t i = 0; i < joining_.size(); ++i) enter(*joining_[i], found.joining.at(i), raised);
    return partition_of(std::move(raised), found.group_count);
  }

 private:
  void enter(const Group& group, const Buffer<int64_t>& labels, std::vector<uint64_t>& raised) const {
    REQUIRE(labels.size() == group.size());
    uint64_t start = 0;
    for (size_t part = 0; part < group.origin().part; ++part) start += shard_.snapshot().info().parts[part].count;
    for (size_t slot = 0; slot < group.size(); ++slot) raised[start + group.index_in_part(slot)] = labels[slot] + 1;
  }

  Shard shard_;
  std::vector<const Group*> linked_, joining_;
};

// The ranks hold runs of the positions, but the second of them holds none.
inline Partition groups_of_arrays(const std::vector<Vec3>& positions, const space::Linking& linking,
                                  Processor processor) {
  const auto start_of = [&](int rank) {
    return world().size() == 1 ? positions.size() * rank
                               : positions.size() * (rank - (rank > 1 ? 1 : 0)) / (world().size() - 1);
  };
  const size_t first = start_of(world().rank());
  OwnSet set{.count = start_of(world().rank() + 1) - first};
  for (int axis = 0; axis < 3; ++axis)
    set.columns.push_back({position_names[axis], {set.count > 0 ? &positions[first][axis] : nullptr, sizeof(Vec3)}});
  const Buffer<int64_t> labels =
      find_friends(world(), *snapshot_of_arrays(world(), {.sets = {set}}), linking, processor);
  REQUIRE(labels.size() == set.count);
  std::vector<uint64_t> raised(positions.size());
  for (size_t i = 0; i < labels.size(); ++i) raised[first + i] = labels[i] + 1;
  return partition_of(std::move(raised));
}

}  // namespace hubble::test
