#include "dataset/smoothing.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <numeric>
#include <optional>

#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/serial.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/clouds.hpp"
#include "dataset/search_units.hpp"
#include "dataset/smoothing_cache.hpp"
#include "dataset/smoothing_on_card.hpp"
#include "dataset/smoothing_reports.hpp"
#include "space/neighbors/smooth.hpp"

namespace hubble {
namespace {

using space::Smoothed;

// Below this many particles a rank, the CPU is done before a GPU has woken.
constexpr uint64_t fewest_for_gpu = 500'000;
constexpr uint64_t most_batches = 256;  // With more, the CPU would search too many of the particles again.

// Where K particles share a position the density is infinite, which no map can hold. The family's largest stands in.
void limit_coincident(const World& world, std::span<const Group* const> groups, std::span<SmoothedFields> fields,
                      size_t neighbors) {
  std::vector<uint64_t> of_group(groups.size());
  double largest = 0;
  world.together([&] {
    for (size_t i = 0; i < groups.size(); ++i) {
      for (size_t cell = 0; cell < groups[i]->cells().size(); ++cell) {
        largest = std::max(largest, fields[i].density.bounds(cell).high);
        if (fields[i].h.bounds(cell).low > 0) continue;
        cancellation_point();
        const auto [begin, count] = groups[i]->cells()[cell];
        for (size_t slot = begin; slot < begin + count; ++slot) of_group[i] += fields[i].h[slot] == 0 ? 1 : 0;
      }
    }
  });
  const uint64_t coincident = world.reduced(std::reduce(of_group.begin(), of_group.end()), Reduction::sum);
  if (coincident == 0) return;
  largest = world.reduced(largest, Reduction::max);
  world.together([&] {
    for (size_t i = 0; i < groups.size(); ++i) {
      if (of_group[i] == 0) continue;
      Buffer<float> density(groups[i]->size());
      serial_for(density.size(), [&](size_t slot) {
        density[slot] = static_cast<float>(fields[i].h[slot] == 0 ? largest : fields[i].density[slot]);
      });
      fields[i].density = groups[i]->column_of(std::move(density));
    }
  });
  report_heaps(groups.front()->family(), coincident, neighbors);
}

std::vector<SmoothedFields> fields_of(const World& world, std::span<const Group* const> groups,
                                      std::vector<Smoothed> results) {
  std::vector<SmoothedFields> fields;
  world.together([&] {
    for (size_t i = 0; i < groups.size(); ++i)
      fields.push_back(
          {groups[i]->column_of(std::move(results[i].h)), groups[i]->column_of(std::move(results[i].density))});
  });
  return fields;
}

// The cache may be null.
std::vector<SmoothedFields> search(const World& world, std::span<const Group* const> groups, Vec3 period,
                                   size_t neighbors, bool symmetric, const SearchUnits& units, space::GpuSearch* gpu,
                                   SmoothingCache* cache) {
  std::deque<Group> copies;
  std::vector<const Group*> searched(groups.begin(), groups.end());
  if (units.needs_copies) world.together([&] { copies = copies_in(units, groups); });
  for (size_t i = 0; i < copies.size(); ++i) searched[i] = &copies[i];
  period /= units.of_length();

  const auto on_card = gpu != nullptr && world.size() == 1 ? SearchOnCard::of(*gpu, searched) : std::nullopt;
  if (on_card && on_card->can_stay() && cache == nullptr) {
    std::vector<SmoothedFields> fields;
    world.together([&] { fields = on_card->staying(period, neighbors, symmetric); });
    return fields;
  }
  std::vector<Smoothed> results;
  if (on_card) {
    world.together([&] { results = on_card->to_host(period, neighbors, symmetric); });
  } else {
    results = space::smooth(world, clouds_of(searched), period, neighbors, symmetric, gpu);
  }
  if (cache != nullptr) cache->write(results);
  return fields_of(world, groups, std::move(results));
}

// A particle's own mass gives it some density, so one that has none has lost it.
void count_lost_densities(const World& world, std::span<const Group* const> groups,
                          std::span<const SmoothedFields> fields) {
  std::atomic<uint64_t> lost = 0;
  world.together([&] {
    for (size_t i = 0; i < groups.size(); ++i) {
      const Field &mass = groups[i]->field("mass"), &density = fields[i].density;
      parallel_for(groups[i]->cells().size(), [&](size_t cell, int) {
        const auto [begin, count] = groups[i]->cells()[cell];
        const Interval bounds = density.bounds(cell);
        if (bounds.low > 0 && std::isfinite(bounds.high) && !density.has_nan(cell)) return;
        for (size_t slot = begin; slot < begin + count; ++slot) {
          if (mass[slot] > 0 && fields[i].h[slot] > 0 && !std::isnormal(density[slot])) ++lost;
        }
      });
    }
  });
  report_lost_densities(groups.front()->family(), world.reduced(lost.load(), Reduction::sum));
}

}  // namespace

std::unique_ptr<space::GpuSearch> gpu_for_search(const World& world, Processor processor, uint64_t particles,
                                                 std::optional<int> holder) {
  const bool is_worth_it = holder || particles / world.size() >= fewest_for_gpu;
  std::unique_ptr<space::GpuSearch> gpu;
  // The ranks that share a GPU have all counted its free memory before any takes some.
  world.together([&] {
    if (processor == Processor::cpu || (processor == Processor::automatic && !is_worth_it)) return;
    try {
      const int choice = holder.value_or(LocalContext::current().gpu.value_or(world.rank_on_node()));
      gpu = space::open_gpu_search(choice, world.ranks_on_node());
    } catch (const Error& error) {
      warn("{}; the CPU searches instead", error.what());
    }
    if (!gpu || gpu->capacity() >= std::max(space::GpuSearch::least_capacity, particles / world.size() / most_batches))
      return;
    warn("the GPU has room for only {} particles at a time; the CPU searches instead", format_count(gpu->capacity()));
    gpu.reset();
  });
  return gpu;
}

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
  const bool symmetric = options.estimator == Estimator::symmetric;
  const auto found_in = [&](const SearchUnits& units) {
    std::optional<SmoothingCache> cache;
    if (!options.cache.empty() && load.fraction >= 1) cache.emplace(world, groups, period, options, info, units);
    if (std::optional<std::vector<Smoothed>> kept = cache ? cache->read() : std::nullopt) {
      note("reading h and density of {} particles from {}", name_of(family), cache->path());
      return fields_of(world, groups, std::move(*kept));
    }
    report_search(family, family_size, neighbors, period);
    const auto gpu = gpu_for_search(world, options.processor, family_size, gpu_that_holds(groups));
    return search(world, groups, period, neighbors, symmetric, units, gpu.get(), cache ? &*cache : nullptr);
  };

  std::vector<SmoothedFields> fields(groups.size());
  for (const SearchUnits& units : units_for_search(world, groups)) {
    std::vector<SmoothedFields> found = found_in(units);
    limit_coincident(world, groups, found, neighbors);
    world.together([&] {
      for (size_t i = 0; i < groups.size(); ++i) {
        fields[i].h = Field().add(found[i].h, units.of_length());
        Field& density = fields[i].density.add(found[i].density, units.of_density());
        if (density.terms().size() < 2) continue;
        density = computed_field(groups[i]->cells(),
                                 [&](size_t first, std::span<double> sums) { density.read(first, sums); });
      }
    });
  }
  count_lost_densities(world, groups, fields);
  return fields;
}

}  // namespace hubble
