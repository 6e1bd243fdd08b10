// Keeps a family's h and density between runs, on any number of ranks.
#pragma once

#include <optional>
#include <string>

#include "dataset/particle_cache.hpp"
#include "dataset/search_units.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"
#include "space/neighbors/results.hpp"

namespace hubble {

// All methods are collective.
class SmoothingCache {
 public:
  // Throws if the folder cannot be made. The numbers are kept in the search's units.
  SmoothingCache(World world, std::span<const Group* const> groups, Vec3 period, const SmoothingOptions& options,
                 const SnapshotInfo& info, const SearchUnits& units = {});

  const std::string& path() const { return file_.path(); }
  std::optional<std::vector<space::Smoothed>> read() const;       // Empty if the file is absent or damaged.
  void write(const std::vector<space::Smoothed>& results) const;  // Failure is a warning: the results are still good.

 private:
  ParticleCache file_;
};

}  // namespace hubble
