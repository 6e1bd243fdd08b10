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

}  // namespace hubble
