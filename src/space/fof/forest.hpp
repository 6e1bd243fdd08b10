// Sets of items that many threads unite at once, without locks, on the host or on a GPU.
#pragma once

#include <atomic>
#include <cstdint>

#include "space/gpu/on_gpu.hpp"

namespace hubble::space {

// Each item has a parent, which is a lower item of its set, or else itself. So the root of a set is its lowest item,
// in whatever order the set was united. `parents[item]` is a std::atomic_ref, or behaves like one.
template <class Parents>
struct Forest {
  static constexpr auto relaxed = std::memory_order_relaxed;

  HUBBLE_ON_GPU uint32_t parent_of(uint32_t item) const { return parents[item].load(relaxed); }
  HUBBLE_ON_GPU void set_parent(uint32_t item, uint32_t parent) const { parents[item].store(parent, relaxed); }

  // It halves the path that it takes.
  HUBBLE_ON_GPU uint32_t root_of(uint32_t item) const {
    while (true) {
      const uint32_t parent = parent_of(item);
      if (parent == item) return item;
      const uint32_t grandparent = parent_of(parent);
      if (grandparent == parent) return parent;
      set_parent(item, grandparent);
      item = grandparent;
    }
  }

  // Returns the root of the united set, though another thread may already have given that a parent.
  HUBBLE_ON_GPU uint32_t unite(uint32_t a, uint32_t b) const {
    while (true) {
      a = root_of(a);
      b = root_of(b);
      if (a == b) return a;
      const uint32_t lower = a < b ? a : b;
      uint32_t higher = a < b ? b : a;
      if (parents[higher].compare_exchange_strong(higher, lower, relaxed)) return lower;
      a = lower;
      b = higher;  // It is now the parent that another thread gave.
    }
  }

  Parents parents;
};

// An array whose elements the host's threads share.
struct SharedWords {
  std::atomic_ref<uint32_t> operator[](uint32_t index) const { return std::atomic_ref(words[index]); }

  uint32_t* words;
};

}  // namespace hubble::space
