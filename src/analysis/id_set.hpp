#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/serial.hpp"

namespace hubble {

// Rising ids, behind a table of bits that turns nearly all other ids away without a search.
class IdSet {
 public:
  explicit IdSet(std::vector<int64_t> ids) : ids_(std::move(ids)), bits_(std::bit_ceil(32 * ids_.size() + 64)) {
    serial_for(ids_.size(), [&](size_t i) { bits_[place_of(ids_[i])] = true; });
  }
  bool contains(int64_t id) const { return bits_[place_of(id)] && std::ranges::binary_search(ids_, id); }

 private:
  size_t place_of(int64_t id) const { return (id ^ id >> 29) & (bits_.size() - 1); }

  std::vector<int64_t> ids_;
  std::vector<bool> bits_;
};

}  // namespace hubble
