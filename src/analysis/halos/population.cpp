#include "analysis/halos/population.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/halos/exact_sum.hpp"
#include "core/threads.hpp"

namespace hubble::halos {
namespace {

double largest_size_in(const Group& group, const char* quantity) {
  double largest = 0;
  for (size_t cell = 0; cell < group.cells().size(); ++cell) {
    const auto [low, high] = group.field(quantity).bounds(cell);
    if (low <= high) largest = std::max({largest, -low, high});
  }
  return largest;
}

}  // namespace

bool has_velocities(const Group& group) {
  return std::ranges::all_of(velocity_names, [&](const char* name) { return group.has(name); });
}

Population::Population(const Subject& of) : subject{of.shard, {}, of.period} {
  subject.shard.load({}, std::vector<std::string>(velocity_names.begin(), velocity_names.end()));
  for (Group& group : subject.shard.groups()) groups.push_back(&group);
  // A shard has them in the order in which they were first shown.
  std::ranges::stable_sort(groups, {},
                           [](const Group* group) { return std::pair(group->origin().part, group->family()); });
  for (const Group* group : groups) {
    heaviest = std::max(heaviest, largest_size_in(*group, "mass"));
    if (!has_velocities(*group)) continue;
    for (const char* name : velocity_names) fastest = std::max(fastest, largest_size_in(*group, name));
  }
  heaviest = world().reduced(heaviest, Reduction::max);
  fastest = world().reduced(fastest, Reduction::max);
  for (const Family family : all_families) {
    std::vector<const Group*> members(groups.begin(), groups.end());
    std::erase_if(members, [&](const Group* group) { return group->family() != family; });
    family_mass.at(static_cast<size_t>(family)) = weigh(*this, members).mass;
  }
  if (subject.shard.count() > 0) zoom = zoom_of(subject);
}

double Population::mass() const { return std::reduce(family_mass.begin(), family_mass.end()); }

Weighed weigh(const Population& population, std::span<const Group* const> groups) {
  using Sum = std::pair<uint64_t, ExactSum>;
  const auto add = [](Sum& sum, const Sum& more) {
    sum.first += more.first;
    sum.second.add(more.second);
  };
  const FixedPoint scale(population.heaviest);
  Sum own, all;
  population.world().together([&] {
    for (const Group* group : groups) {
      const Field& mass = group->field("mass");
      std::vector<Sum> of_cells(group->cells().size());
      parallel_for(of_cells.size(), [&](size_t cell, int) {
        const auto [begin, count] = group->cells()[cell];
        Sum sum;
        for (size_t slot = begin; slot < begin + count; ++slot) {
          if (!(mass[slot] > 0)) continue;
          ++sum.first;
          sum.second.add(scale.steps(mass[slot]));
        }
        of_cells[cell] = sum;
      });
      for (const Sum& sum : of_cells) add(own, sum);
    }
  });
  for (const Sum& sum : population.world().all_gather(own)) add(all, sum);
  return {all.first, scale.value(all.second.steps())};
}

}  // namespace hubble::halos
