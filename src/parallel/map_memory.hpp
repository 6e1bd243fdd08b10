// The memory of a map, which the other ranks of its node may be given to read and write.
#pragma once

#include <cstddef>
#include <memory>

#include "core/buffer.hpp"

namespace hubble {

class World;

// It is this process's own until share() succeeds, and so is any copy of it.
class MapMemory {
 public:
  MapMemory() = default;
  MapMemory(const MapMemory& other) { *this = other; }
  MapMemory& operator=(const MapMemory& other);
  MapMemory(MapMemory&& other) noexcept = default;
  MapMemory& operator=(MapMemory&& other) noexcept = default;
  ~MapMemory() = default;

  // Keeps the memory that it has, if that suits. The values are then unspecified.
  void resize(size_t floats);

  // Collective. Resizes it, and opens it to the node's other ranks. If any rank cannot do so, all return false, with no
  // memory that is shared.
  bool share(const World& world, size_t floats);
  bool is_shared() const { return node_ != nullptr; }

  float* data() { return is_shared() ? of_rank(-1) : own_.data(); }
  const float* data() const { return is_shared() ? of_rank(-1) : own_.data(); }
  // Once it is shared: the same map on the node's rank with this number there, or on this rank for -1.
  float* of_rank(int rank_on_node) const;

 private:
  struct Node;

  bool suits(size_t floats) const;

  Buffer<float> own_;
  std::shared_ptr<const Node> node_;
  size_t size_ = 0;
};

}  // namespace hubble
