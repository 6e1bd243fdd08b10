// Gadget-4 and AREPO write each type's particles in the order of their groups, so one halo is one run of rows.
#pragma once

#include <cstdint>
#include <string_view>

namespace hubble {

class Snapshot;

struct StoredGroup {
  int64_t number = 0;
  bool is_subhalo = false;

  std::string_view quantity() const { return is_subhalo ? "subhalo" : "halo"; }
  bool operator==(const StoredGroup&) const = default;
};

// Whether the snapshot has its `halo` or `subhalo` from such an order.
bool is_in_group_order(const Snapshot& snapshot, const StoredGroup& group);

struct RowRange {
  uint64_t first = 0;
  uint64_t count = 0;

  bool meets(uint64_t start, uint64_t length) const { return start < first + count && first < start + length; }
};

// The group's rows in one part. There are none if the catalogue has no such group. It is a usage error if the snapshot
// is not in group order.
RowRange rows_of(const StoredGroup& group, const Snapshot& snapshot, size_t part);

}  // namespace hubble
