// Carries particles whose columns do not fit on a GPU over to it, a few million at a time.
#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "dataset/column.hpp"
#include "device/cuda.hpp"
#include "render/job.hpp"

namespace hubble::cuda {

class Ferry {
 public:
  static constexpr size_t bytes = size_t{32} << 20;  // Of the device's memory. The host has two such buffers.

  [[nodiscard]] bool reserve();  // False if there is no room.

  // Queues the copying of the particles of the first pieces, as many as fit, and returns those pieces with the places
  // that their particles then have. Whatever the stream has queued before may still read the last load.
  std::vector<Piece> carry(const std::set<ColumnPtr>& columns, std::span<const Piece* const> pieces,
                           cudaStream_t stream);
  // Where one of those columns arrives.
  const float* address(const std::set<ColumnPtr>& columns, const ColumnPtr& column) const;

 private:
  // The host fills one while the other is on its way.
  struct Load {
    Memory memory{Memory::host};
    Event has_left = make_event();
  };

  Memory landing_;
  std::array<Load, 2> buffers_;
  size_t loads_ = 0;
};

}  // namespace hubble::cuda
