// Gadget-4 and AREPO write each type's particles in the order of their groups, so one halo is one run of rows.
#pragma once

#include <cstdint>
#include <memory>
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

// A snapshot of that group's rows alone. It has no particles if the catalogue has no such group.
std::shared_ptr<const Snapshot> rows_of_group(const Snapshot& snapshot, const StoredGroup& group);

}  // namespace hubble
