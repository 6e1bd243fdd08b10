// Shares a rank's memory out among the steps of writing, which run one after another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/threads.hpp"

namespace hubble::atlas_writing {

class Allowance {
 public:
  // Less than the least is of no use, beside what the program takes anyway. A quarter is left to the allocator's waste
  // and to the tables of buckets.
  explicit Allowance(uint64_t bytes) : bytes_(std::max<uint64_t>(bytes, 16'000'000) / 4 * 3) {}

  uint64_t bytes() const { return bytes_; }
  Allowance half() const { return {bytes_ / 2, {}}; }
  int threads_for(uint64_t bytes_each) const {
    return static_cast<int>(std::clamp<uint64_t>(bytes_ / std::max<uint64_t>(bytes_each, 1), 1, thread_count()));
  }

 private:
  struct Exactly {};
  Allowance(uint64_t bytes, Exactly /*tag*/) : bytes_(bytes) {}

  uint64_t bytes_;
};

}  // namespace hubble::atlas_writing
