// Keeps a family's h and density between runs, on any number of ranks.
#pragma once

#include <optional>
#include <string>

#include "dataset/group.hpp"
#include "dataset/search_units.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"
#include "space/neighbors/results.hpp"

namespace hubble {

// A file is named by a hash of the particles themselves and of the search's settings. Any change to either gives
// another name, whatever the snapshot's path or date. All methods are collective.
class SmoothingCache {
 public:
  // Throws if the folder cannot be made. The numbers are kept in the search's units.
  SmoothingCache(World world, std::span<const Group* const> groups, Vec3 period, const SmoothingOptions& options,
                 const SnapshotInfo& info, const SearchUnits& units = {});

  const std::string& path() const { return path_; }
  std::optional<std::vector<space::Smoothed>> read() const;       // Empty if the file is absent or damaged.
  void write(const std::vector<space::Smoothed>& results) const;  // Failure is a warning: the results are still good.

 private:
  uint64_t record_of(const Group& group, uint64_t index_in_part) const;
  uint64_t checksum(const std::vector<space::Smoothed>& results) const;

  World world_;
  std::span<const Group* const> groups_;
  std::vector<uint64_t> part_starts_;  // In records, by part.
  std::string path_;
};

}  // namespace hubble
