// Reads the source some thousand particles at a time.
#pragma once

#include <span>
#include <vector>

#include "atlas_writing/allowance.hpp"
#include "atlas_writing/contents.hpp"
#include "parallel/world.hpp"

namespace hubble::atlas_writing {

class HaloNumbers;

// What every step of the writing works with.
struct Job {
  const World& world;
  const Snapshot& snapshot;
  const AtlasOptions& options;
  Allowance memory;
  const HaloNumbers* halo_numbers = nullptr;
};

struct Rows {
  uint64_t first = 0;
  uint64_t count = 0;

  uint64_t end() const { return first + count; }
  // The k-th stretch of this length, which is shorter or empty at the end.
  Rows piece(uint64_t k, uint64_t length) const {
    const uint64_t skipped = std::min(k * length, count);
    return {first + skipped, std::min(length, count - skipped)};
  }
  uint64_t pieces(uint64_t length) const { return (count + length - 1) / length; }
};

// This rank's particles of a part. Those of the ranks follow one another, which makes the atlas the same on any number.
Rows rows_of_rank(const Job& job, size_t part);

// The particles of some rows of the source that belong in a part of the atlas. The others are left out.
class Slice {
 public:
  // It reads the first `arrays` feeds.
  Slice(const Job& job, const Contents& contents, size_t arrays);

  uint64_t bytes_a_row() const;
  uint64_t rows_at_a_time(const Allowance& memory) const;

  void read(Rows rows);
  size_t size() const { return size_; }
  uint64_t unusable() const { return unusable_; }  // So far: those whose position or mass is not finite.

  // The stored numbers. Both are empty for an array that the source does not give.
  std::span<const double> values(size_t array, size_t component) const;
  std::span<const int64_t> integers(size_t array, size_t component) const;  // Of an array of 64-bit integers alone.
  std::array<double, 4> coordinates(size_t i) const {                       // For a sieve.
    return {components_[0].values[i], components_[1].values[i], components_[2].values[i], 0};
  }
  Traits traits(size_t array) const;

 private:
  struct Component {
    const Feed* feed;
    std::string_view quantity;
    bool has_integers;
    std::vector<double> values;
    std::vector<int64_t> integers;
  };

  void read_all(Rows rows);
  void leave_out_unusable(Origin& origin);

  const Job& job_;
  const Contents& contents_;
  std::vector<Component> components_;
  std::vector<size_t> starts_{0};  // Of each array's components.
  size_t size_ = 0;
  uint64_t unusable_ = 0;
};

}  // namespace hubble::atlas_writing
