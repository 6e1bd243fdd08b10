// The particles that a GPU has linked. This header needs no CUDA.
#pragma once

#include <cstdint>
#include <span>

namespace hubble::space {

// It borrows the GpuSearch that made it, and holds until that takes other particles.
class GpuPieces {
 public:
  virtual ~GpuPieces() = default;

  // For each of the sorted points, the lowest place of those in its piece.
  virtual void fetch_roots(std::span<uint32_t> roots) = 0;

  // Takes the pieces for whole groups, and gives labels to those that are large enough. Returns how many those are.
  virtual uint64_t number(uint64_t least_members) = 0;
  virtual void fetch_labels(size_t first, std::span<int64_t> labels) = 0;  // In the order in which the particles came.
};

}  // namespace hubble::space
