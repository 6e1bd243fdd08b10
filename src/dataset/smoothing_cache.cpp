#include "dataset/smoothing_cache.hpp"

namespace hubble {

SmoothingCache::SmoothingCache(World world, std::span<const Group* const> groups, Vec3 period,
                               const SmoothingOptions& options, const SnapshotInfo& info, const SearchUnits& units)
    : file_(std::move(world), groups, info, 2) {
  file_.depend_on({period.x, period.y, period.z, 1.0 * options.neighbors, 1.0 * static_cast<int>(options.estimator)});
  if (units.needs_copies) file_.depend_on({1.0 * units.length, 1.0 * units.mass, 1.0 * units.lightest});
  file_.place(options.cache, name_of(groups.front()->family()), "smooth");
}

std::optional<std::vector<space::Smoothed>> SmoothingCache::read() const {
  std::optional<ParticleCache::Contents> kept = file_.read();
  if (!kept) return std::nullopt;
  std::vector<space::Smoothed> results;
  for (size_t c = 0; c < kept->columns.size(); c += 2)
    results.push_back({std::move(kept->columns[c]), std::move(kept->columns[c + 1])});
  return results;
}

void SmoothingCache::write(const std::vector<space::Smoothed>& results) const {
  std::vector<std::span<const float>> columns;
  for (const space::Smoothed& result : results) columns.insert(columns.end(), {result.h.span(), result.density.span()});
  file_.write(columns);
}

}  // namespace hubble
