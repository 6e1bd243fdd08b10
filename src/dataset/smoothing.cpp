#include "dataset/smoothing.hpp"

#include <algorithm>
#include <optional>

#include <atomic>
#include <cmath>
#include <deque>
#include "core/log.hpp"
#include "core/serial.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/search_units.hpp"
#include "dataset/smoothing_cache.hpp"
#include "space/neighbors/smooth.hpp"

namespace hubble {
namespace {

using space::Smoothed;

std::vector<space::Cloud> clouds_of(std::span<const Group* const> groups) {
  std::vector<space::Cloud> clouds;
  for (const Group* group : groups) {
    const auto read = [positions = group->positions(), &mass = group->field("mass")](size_t first,
                                                                                     std::span<space::Point> points) {
      for (size_t i = 0; i < points.size(); ++i) {
        const Vec3 at = positions[first + i];
        points[i] = {{at.x, at.y, at.z}, {static_cast<float>(mass[first + i]), 0}};
      }
    };
    clouds.push_back({group->size(), group->cells(), group->tree(), read});
  }
  return clouds;
}

// Where K particles share a position the density is infinite, which no map can hold. The family's largest stands in.
void limit_coincident(const World& world, std::vector<Smoothed>& results, Family family, size_t neighbors) {
  uint64_t coincident = 0;
  float largest = 0;
  world.together([&] {
    for (const Smoothed& result : results) {
      serial_for(result.h.size(), [&](size_t slot) {
        coincident += result.h[slot] == 0 ? 1 : 0;
        largest = std::max(largest, result.density[slot]);
      });
    }
  });
  coincident = world.reduced(coincident, Reduction::sum);
  if (coincident == 0) return;
  largest = static_cast<float>(world.reduced<double>(largest, Reduction::max));
  world.together([&] {
    for (Smoothed& result : results) {
      serial_for(result.h.size(), [&](size_t slot) {
        if (result.h[slot] == 0) result.density[slot] = largest;
      });
    }
  });
  if (neighbors == 1) return;
  warn("{} {} particles lie in heaps of {} or more at one position; they get h = 0 and the family's largest density",
       format_count(coincident), name_of(family), neighbors);
}

std::vector<Smoothed> search(const World& world, std::span<const Group* const> groups, Vec3 period, size_t neighbors,
                             Estimator estimator, const SearchUnits& units) {
  std::deque<Group> copies;
  std::vector<const Group*> searched(groups.begin(), groups.end());
  if (units.needs_copies) world.together([&] { copies = copies_in(units, groups); });
  for (size_t i = 0; i < copies.size(); ++i) searched[i] = &copies[i];
  return space::smooth(world, clouds_of(searched), period / units.of_length(), neighbors,
                       estimator == Estimator::symmetric);
}

// A particle's own mass gives it some density, so one that has none has lost it.
void report_lost_densities(const World& world, std::span<const Group* const> groups,
                           std::span<const SmoothedFields> fields) {
  std::atomic<uint64_t> lost = 0;
  world.together([&] {
    for (size_t i = 0; i < groups.size(); ++i) {
      const Field &mass = groups[i]->field("mass"), &density = fields[i].density;
      parallel_for(groups[i]->cells().size(), [&](size_t cell, int) {
        const auto [begin, count] = groups[i]->cells()[cell];
        const Interval bounds = density.bounds(cell);
        if (bounds.low > 0 && std::isfinite(bounds.high)) return;
        for (size_t slot = begin; slot < begin + count; ++slot) {
          if (mass[slot] > 0 && fields[i].h[slot] > 0 && !std::isnormal(density[slot])) ++lost;
        }
      });
    }
  });
  if (const uint64_t count = world.reduced(lost.load(), Reduction::sum)) {
    warn(
        "the density of {} {} particle{} is too many decades from that of the others to be computed; a region leaves "
        "strays out",
        format_count(count), name_of(groups.front()->family()), count == 1 ? "" : "s");
  }
}

}  // namespace

std::vector<SmoothedFields> compute_smoothing(const World& world, std::span<const Group* const> groups, Vec3 period,
                                              const SmoothingOptions& options, const SnapshotInfo& info,
                                              const LoadOptions& load) {
  if (options.neighbors < 1) throw usage_error("the number of neighbors must be 1 or more, not {}", options.neighbors);
  uint64_t family_size = 0;
  for (const Group* group : groups) family_size += group->size();
  family_size = world.reduced(family_size, Reduction::sum);
  if (family_size == 0) return std::vector<SmoothedFields>(groups.size());
  const Family family = groups.front()->family();

  const size_t neighbors = std::min<size_t>(options.neighbors, family_size);
  const auto found_in = [&](const SearchUnits& units) {
    std::optional<SmoothingCache> cache;
    if (!options.cache.empty() && load.fraction >= 1) cache.emplace(world, groups, period, options, info, units);
    if (std::optional<std::vector<Smoothed>> kept = cache ? cache->read() : std::nullopt) {
      note("reading h and density of {} particles from {}", name_of(family), cache->path());
      return std::move(*kept);
    }
    note("computing h and density of {} {} particle{} from {} neighbour{}{}", format_count(family_size),
         name_of(family), family_size == 1 ? "" : "s", neighbors, neighbors == 1 ? "" : "s",
         is_periodic(period) ? ", across periodic edges" : "");
    std::vector<Smoothed> results = search(world, groups, period, neighbors, options.estimator, units);
    if (cache) cache->write(results);
    return results;
  };

  std::vector<SmoothedFields> fields(groups.size());
  for (const SearchUnits& units : units_for_search(world, groups)) {
    std::vector<Smoothed> results = found_in(units);
    limit_coincident(world, results, family, neighbors);
    world.together([&] {
      for (size_t i = 0; i < groups.size(); ++i) {
        fields[i].h = Field().add(groups[i]->column_of(std::move(results[i].h)), units.of_length());
        Field& density = fields[i].density.add(groups[i]->column_of(std::move(results[i].density)), units.of_density());
        if (density.terms().size() < 2) continue;
        density = computed_field(groups[i]->cells(),
                                 [&](size_t first, std::span<double> sums) { density.read(first, sums); });
      }
    });
  }
  report_lost_densities(world, groups, fields);
  return fields;
}

}  // namespace hubble
