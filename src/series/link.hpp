// Pairs the particles of two lists by id, on whichever ranks they are.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "parallel/world.hpp"

namespace hubble::series {

inline constexpr int64_t no_id = std::numeric_limits<int64_t>::min();  // Pairs with nothing.

class Link {
 public:
  // Collective. Each rank gives its own part of both lists. An id that occurs twice in a list pairs with nothing.
  Link(World world, std::span<const int64_t> seekers, std::span<const int64_t> partners);

  // Places in this rank's two lists, of the particles that were paired.
  std::span<const uint32_t> paired_seekers() const { return seekers_.span(); }
  std::span<const uint32_t> paired_partners() const { return partners_.span(); }
  uint64_t repeated_ids() const { return repeated_; }  // Seekers left alone for that reason, on all ranks.

  // Collective. Each paired seeker gets its partner's value; the others keep theirs.
  void pull(std::span<const double> of_partners, std::span<double> of_seekers) const;

 private:
  World world_;
  Buffer<uint32_t> seekers_;   // By their partner's rank.
  Buffer<uint32_t> partners_;  // By their seeker's rank.
  std::vector<uint64_t> seeker_counts_;
  std::vector<uint64_t> partner_counts_;
  uint64_t repeated_ = 0;
};

}  // namespace hubble::series
