#include "series/pool.hpp"

#include <algorithm>
#include <cmath>

#include "core/serial.hpp"
#include "core/threads.hpp"
#include "io/atlas/atlas.hpp"
#include "series/link.hpp"

namespace hubble::series {
namespace {

bool has_twin(const Part& part, const SnapshotInfo& other) {
  return std::ranges::any_of(other.parts, [&](const Part& twin) {
    return twin.family == part.family && twin.type == part.type && twin.count == part.count;
  });
}

// reader_of(member) gives a function from a slot to its value.
template <class T, class ReaderOf>
Buffer<T> collect(const Pool& pool, const ReaderOf& reader_of) {
  Buffer<T> values;
  pool.shard().world().together([&] {
    values = Buffer<T>(pool.size());
    for (const Pool::Member& member : pool.members()) {
      if (member.size() == 0) continue;
      const auto value_at = reader_of(member);
      parallel_ranges(member.size(), 1 << 16, [&](size_t begin, size_t end, int) {
        for (size_t i = begin; i < end; ++i) values[member.start + i] = value_at(member.slot(i));
      });
    }
  });
  return values;
}

}  // namespace

std::vector<Cell> Pool::Member::cells() const {
  if (!slots) return {group->cells().begin(), group->cells().end()};
  const auto place = [&](uint32_t slot) {
    return static_cast<uint32_t>(std::ranges::lower_bound(*slots, slot) - slots->begin());
  };
  std::vector<Cell> kept;
  for (const Cell& cell : group->cells()) {
    const uint32_t begin = place(cell.begin), end = place(cell.begin + cell.count);
    if (end > begin) kept.push_back({begin, end - begin});
  }
  return kept;
}

Pool::Pool(Shard& shard, FamilySet families) : shard_(&shard) {
  shard.load({.families = families}, std::vector<std::string>(velocity_names.begin(), velocity_names.end()));
  for (const Group& group : shard.groups()) {
    if (families.contains(group.family())) members_.push_back({&group, size()});
  }
}

Pool Pool::without(std::span<const uint32_t> places) const {
  Pool rest = *this;
  rest.members_.clear();
  shard_->world().together([&] {
    std::vector<bool> gone(size());
    serial_for(places.size(), [&](size_t i) { gone[places[i]] = true; });
    for (const Member& member : members_) {
      std::vector<uint32_t> slots;
      serial_for(member.size(), [&](size_t i) {
        if (!gone[member.start + i]) slots.push_back(member.slot(i));
      });
      rest.members_.push_back({member.group, rest.size(), std::move(slots)});
    }
  });
  return rest;
}

Buffer<double> Pool::values(const std::string& quantity) const {
  const bool is_position = std::ranges::count(position_names, quantity) > 0;
  return collect<double>(*this, [&](const Member& member) {
    const Group& group = *member.group;
    Field field = group.has(quantity) ? group.field(quantity) : Field(std::nan(""));
    if (is_position && group.has(quantity + "_low")) field.add(group.field(quantity + "_low"), 1);
    return [field](size_t slot) { return field[slot]; };
  });
}

bool Pool::has_ids() const {
  const io::atlas::Atlas* atlas = io::atlas::atlas_of(shard_->snapshot());
  if (atlas != nullptr && !atlas->layout().has_own_ids) return false;
  return std::ranges::all_of(members_, [&](const Member& member) { return part_of(member).has("id"); });
}

Buffer<int64_t> Pool::ids() const {
  return collect<int64_t>(*this, [&](const Member& member) {
    return [ids = shard_->read_ids(*member.group)](size_t slot) { return ids[slot]; };
  });
}

Buffer<int64_t> Pool::indices(const SnapshotInfo& other) const {
  // An atlas has an order of its own, and keeps its source's in its ids.
  const io::atlas::Atlas* atlas = io::atlas::atlas_of(shard_->snapshot());
  return collect<int64_t>(*this, [&](const Member& member) {
    const bool has_places = has_twin(part_of(member), other) && (atlas == nullptr || part_of(member).has("id"));
    const int64_t base = has_places ? int64_t{part_of(member).type + 1} << 48 : no_id;
    const uint64_t first = atlas != nullptr ? atlas->layout().parts[member.group->origin().part].first_id : 0;
    return [base, first, &member,
            ids = atlas != nullptr && has_places ? shard_->read_ids(*member.group) : Buffer<int64_t>()](size_t slot) {
      if (base == no_id) return no_id;
      return base + static_cast<int64_t>(ids.empty() ? member.group->index_in_part(slot) : ids[slot] - first);
    };
  });
}

bool Pool::has_counts_of(const SnapshotInfo& other) const {
  return std::ranges::all_of(members_, [&](const Member& member) { return has_twin(part_of(member), other); });
}

}  // namespace hubble::series
