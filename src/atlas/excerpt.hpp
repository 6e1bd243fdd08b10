#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "io/snapshot.hpp"

namespace hubble::atlas {

// Some runs of rows of one part of a snapshot, one after another. Whatever reads a group's columns, or goes back to
// the file for more digits, can so work on blocks that lie far apart. Its info() is that of the whole.
class Excerpt final : public Snapshot {
 public:
  Excerpt(const Snapshot& whole, size_t part) : whole_(whole), part_(part) {}

  void append(uint64_t first, uint32_t count);
  uint32_t size() const { return runs_.empty() ? 0 : runs_.back().end; }
  Origin origin() const;  // Of a group of all its rows.

  const SnapshotInfo& info() const override { return whole_.info(); }
  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override;
  bool is_single(size_t part, std::string_view quantity) const override { return whole_.is_single(part, quantity); }

 private:
  // Where a run ends, here and in the whole.
  struct Run {
    uint32_t end = 0;
    uint64_t end_in_whole = 0;
  };

  const Snapshot& whole_;
  size_t part_;
  std::vector<Run> runs_;
};

}  // namespace hubble::atlas
