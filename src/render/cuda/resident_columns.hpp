// The columns that a GPU holds. Each stays until its original is freed, or its room is needed.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "dataset/column.hpp"
#include "device/cuda.hpp"

namespace hubble::cuda {

class ResidentColumns {
 public:
  // Begins a layer. The columns that it wants make way for no others, and the rest go in the order of their last use.
  void want(const std::set<ColumnPtr>& columns);
  // Copies those that are missing, which may be cancelled. If they do not all fit with `spare` bytes left on the card,
  // it copies none.
  void hold(const std::set<ColumnPtr>& columns, size_t spare, cudaStream_t stream);
  void clear() { copies_.clear(); }
  const float* address(const ColumnPtr& column) const;  // Null if it is not held.

 private:
  struct Copy {
    Memory memory;
    uint64_t wanted_by = 0;  // The number of the last layer that did.
  };

  bool make_room(size_t bytes, size_t spare);

  std::map<std::weak_ptr<const Column>, Copy, std::owner_less<>> copies_;
  uint64_t layer_ = 0;
};

}  // namespace hubble::cuda
