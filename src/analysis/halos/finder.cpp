#include "analysis/halos/finder.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

#include "analysis/center.hpp"
#include "analysis/halos/linking.hpp"
#include "analysis/halos/overdensity.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/particle_cache.hpp"

namespace hubble {
namespace {

using namespace halos;

constexpr uint64_t most_halos = 1 << 24;  // A column of floats holds their numbers exactly.
constexpr double cache_version = 2;       // It must rise when a Halo, or any result, changes.

struct Findings {
  std::vector<Halo> rows;
  std::vector<Buffer<float>> numbers;  // For each of the population's groups, by slot.
};

// Ids may repeat, so the position has the last word.
std::vector<uint32_t> by_falling_count(std::span<const Described> described) {
  const auto key_of = [&](uint32_t i) {
    const Halo& halo = described[i].halo;
    const Vec3 at = std::isnan(halo.position.x) ? Vec3{infinity} : halo.position;
    return std::tuple(~halo.count, described[i].lowest_id, at.x, at.y, at.z);
  };
  std::vector<uint32_t> order(described.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, key_of);
  return order;
}

Findings numbered(std::span<const Described> described, Labels labels) {
  Findings found;
  std::vector<float> number_of(described.size());
  for (const uint32_t label : by_falling_count(described)) {
    Halo& row = found.rows.emplace_back(described[label].halo);
    row.number = std::ssize(found.rows) - 1;
    number_of[label] = static_cast<float>(row.number);
  }
  for (Buffer<int64_t>& of_group : labels) {
    Buffer<float>& numbers = found.numbers.emplace_back(of_group.size());
    parallel_ranges(numbers.size(), 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t slot = begin; slot < end; ++slot)
        numbers[slot] = of_group[slot] == no_halo ? no_halo : number_of[of_group[slot]];
    });
    of_group = {};
  }
  return found;
}

Findings search_for_halos(const Population& population, const Linker& linker, Processor processor) {
  note("linking {} into haloes", linker.summary());
  auto [count, labels] = linker.link(processor);
  if (count > most_halos) {
    throw usage_error("{}: has {} groups, and at most {} can be numbered; give a higher least-members",
                      population.info().path, format_count(count), format_count(most_halos));
  }
  Progress progress("Measuring the haloes", 2);
  const std::vector<Described> described = describe_members(population, labels, count);
  Findings found;
  population.world().together([&] {
    found = numbered(described, std::move(labels));
    progress.advance();
  });
  measure_overdensities(population, found.rows);
  return found;
}

ParticleCache cache_of(const Population& population, const HaloSearch& search, double length,
                       const std::string& folder) {
  const std::vector<const Group*> groups(population.groups.begin(), population.groups.end());
  const SnapshotInfo& info = population.info();
  ParticleCache cache(population.world(), groups, info, 1);
  cache.depend_on_values([&](const Group& group) {
    return [ids = std::make_shared<Buffer<int64_t>>(population.subject.shard.read_ids(group))](size_t slot) {
      return static_cast<uint64_t>((*ids)[slot]);
    };
  });
  for (const char* name : velocity_names) cache.depend_on_quantity(name);
  const Vec3 period = population.subject.period, middle = into_box(population.subject, Vec3{0});
  cache.depend_on({cache_version, length, static_cast<double>(search.least_members), period.x, period.y, period.z,
                   info.box_center.x, info.box_center.y, info.box_center.z, middle.x, middle.y, middle.z,
                   critical_density(info, info.units.expansion).value_or(0), search.linked.highres ? 1.0 : 0.0});
  for (const Group* group : groups) {
    cache.depend_on(
        {static_cast<double>(group->family()), takes(search.linked, group->family(), group->type()) ? 1.0 : 0.0});
  }
  cache.place(folder, "all", "halos");
  return cache;
}

Findings cached_or_found(const Population& population, const HaloSearch& search, const SmoothingOptions& options,
                         const Linker& linker) {
  if (options.cache.empty() || population.groups.empty())
    return search_for_halos(population, linker, options.processor);
  const ParticleCache cache = cache_of(population, search, linker.length(), options.cache);
  if (std::optional<ParticleCache::Contents> kept = cache.read()) {
    note("reading the haloes from {}", cache.path());
    Findings found{std::vector<Halo>(kept->rest.size() / sizeof(Halo)), std::move(kept->columns)};
    std::ranges::copy(kept->rest, std::as_writable_bytes(std::span(found.rows)).begin());
    return found;
  }
  Findings found = search_for_halos(population, linker, options.processor);
  std::vector<std::span<const float>> columns;
  columns.reserve(found.numbers.size());
  for (const Buffer<float>& numbers : found.numbers) columns.push_back(numbers.span());
  cache.write(columns, std::as_bytes(std::span(found.rows)));
  return found;
}

// A sphere that reaches out of the loaded region lacks mass, and so would be too small.
void forget_cut_spheres(const Subject& subject, std::span<Halo> halos) {
  const LoadOptions& loaded = subject.shard.options();
  if (!loaded.region) return;
  uint64_t count = 0;
  for (Halo& halo : halos) {
    const double distance = glm::length(wrap(halo.position - loaded.region->center, loaded.region_period));
    if (!(distance + halo.r200c > loaded.region->radius)) continue;
    halo.r200c = halo.m200c = not_known;
    ++count;
  }
  if (count == 0) return;
  warn("r200c and m200c are unknown for {} of the {} haloes, whose spheres reach out of the region; give a larger one",
       format_count(count), format_count(halos.size()));
}

// The index among the rows of each particle's stored number.
Labels stored_labels(const Population& population, const std::vector<Halo>& rows) {
  Labels labels;
  for (const Group* group : population.groups) {
    Buffer<int64_t>& of_group = labels.emplace_back(group->size());
    std::ranges::fill(of_group, no_halo);
    if (!population.info().parts[group->origin().part].has(halo_name)) continue;
    const Buffer<int64_t> numbers =
        read_in_full<int64_t>(population.subject.shard.snapshot(), group->origin(), halo_name);
    parallel_ranges(of_group.size(), 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t slot = begin; slot < end; ++slot) {
        const int64_t number = numbers[group->place_in_file(slot)];
        const auto row = std::ranges::lower_bound(rows, number, {}, &Halo::number);
        if (row != rows.end() && row->number == number) of_group[slot] = row - rows.begin();
      }
    });
  }
  return labels;
}

}  // namespace

HaloCatalog find_halos(const Subject& subject, const HaloSearch& search, const SmoothingOptions& options) {
  const Population population(subject);
  const Linker linker(population, search);
  Findings found = cached_or_found(population, search, options, linker);
  forget_cut_spheres(subject, found.rows);
  population.world().together([&] {
    for (size_t k = 0; k < population.groups.size(); ++k)
      population.groups[k]->set(halo_name, std::move(found.numbers[k]));
  });
  return {.halos = {std::move(found.rows)},
          .format = "fof",
          .notes = {fmt::format("Friends-of-friends linked {}, into groups of at least {}", linker.summary(),
                                search.least_members)}};
}

std::vector<Halo> measure_halos(const Subject& subject, const std::vector<Halo>& rows) {
  const Population population(subject);
  const Progress progress("Measuring the haloes", 1);
  Labels labels;
  population.world().together([&] { labels = stored_labels(population, rows); });
  const std::vector<Described> described = describe_members(population, labels, rows.size());
  std::vector<Halo> measured(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    measured[i] = described[i].halo;
    measured[i].number = rows[i].number;
    measured[i].host = rows[i].host;
  }
  measure_overdensities(population, measured);
  forget_cut_spheres(subject, measured);
  return measured;
}

}  // namespace hubble
