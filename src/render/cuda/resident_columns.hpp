// The columns that a GPU holds. Each stays until its original is freed, or its room is needed.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <unordered_map>

#include "dataset/column.hpp"
#include "device/staging.hpp"

namespace hubble::cuda {

class ResidentColumns {
 public:
  explicit ResidentColumns(cudaStream_t stream) : staging_(stream) {}

  // The columns that a layer wants make way for no others, and the rest go in the order of their last use.
  void begin_layer();
  bool want(const ColumnPtr& column);  // Returns whether it is held.
  // Copies those that are missing, which may be cancelled. If they do not all fit with `spare` bytes left on the card,
  // it copies none and returns false.
  bool hold(const std::set<ColumnPtr>& columns, size_t spare);
  void clear() { copies_.clear(); }
  const float* address(const ColumnPtr& column) const;  // Null if it is not held.

 private:
  struct Copy {
    std::weak_ptr<const Column> original;
    Memory memory;
    uint64_t wanted_by = 0;  // The number of the last layer that did.
  };

  bool make_room(size_t bytes, size_t spare);

  std::unordered_map<const Column*, Copy> copies_;
  Staging staging_;
  uint64_t layer_ = 0;
};

}  // namespace hubble::cuda
