#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "io/snapshot.hpp"

namespace hubble {

// Whether there is an id from 2^63 on, which is negative here but not in the file. `index_of` says where in the part
// each id is from.
inline bool has_unsigned_id(const Snapshot& snapshot, size_t part, std::span<const int64_t> ids,
                            const std::function<uint64_t(size_t)>& index_of) {
  const auto negative = std::ranges::find_if(ids, [](int64_t id) { return id < 0; });
  if (negative == ids.end()) return false;
  double stored = 0;
  snapshot.read(part, index_of(negative - ids.begin()), 1, std::array{Destination{"id", &stored}});
  return stored > 0;
}

}  // namespace hubble
