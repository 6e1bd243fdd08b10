#include "analysis/halos/linking.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/halos/overdensity.hpp"
#include "core/serial.hpp"
#include "core/text.hpp"
#include "dataset/friends.hpp"

namespace hubble::halos {
namespace {

// The positions and masses of some slots, which are rising. What is left of each cell is a cell.
Group subset_of(const Group& whole, std::span<const uint32_t> slots) {
  std::vector<Cell> cells;
  for (const auto [begin, count] : whole.cells()) {
    const auto first = std::ranges::lower_bound(slots, begin), end = std::ranges::lower_bound(slots, begin + count);
    if (end > first)
      cells.push_back({static_cast<uint32_t>(first - slots.begin()), static_cast<uint32_t>(end - first)});
  }
  Group subset(whole.family(), whole.type(), {whole.origin().part}, std::move(cells), {});
  for (const char* name : {"x", "y", "z", "x_low", "y_low", "z_low", "mass"}) {
    if (!whole.has(name)) continue;
    subset.set(name,
               computed_field(subset.cells(), [&, &field = whole.field(name)](size_t first, std::span<double> values) {
                 for (size_t i = 0; i < values.size(); ++i) values[i] = field[slots[first + i]];
               }));
  }
  return subset;
}

}  // namespace

Linker::Linker(const Population& population, const HaloSearch& search) : population_(population), search_(search) {
  Selection linked = search.linked;
  if (linked.highres) linked.cuts.push_back({"mass", Comparison::greater, 0});  // Tracers only join.
  const std::vector<SelectedGroup> chosen = population.subject.with(linked).choose({});
  population.world().together([&] {
    for (size_t k = 0; k < population.groups.size(); ++k) {
      const auto found = std::ranges::find(chosen, population.groups[k], &SelectedGroup::group);
      if (found == chosen.end()) {
        joining_.push_back({k, population.groups[k]});
      } else {
        sort_out(k, found->filters);
      }
    }
  });
  weighed_ = weigh(population, groups_of(linked_));
  length_ = search.link > 0 ? search.link : search.spacings * mean_spacing();
}

void Linker::sort_out(size_t source, const std::vector<RangeFilter>& filters) {
  const Group& group = *population_.groups[source];
  const auto passes_whole = [&](const RangeFilter& filter) {
    size_t cell = 0;
    while (cell < group.cells().size() && passing(filter, cell) == Passing::all) ++cell;
    return cell == group.cells().size();
  };
  if (std::ranges::all_of(filters, passes_whole)) return linked_.push_back({source, &group});
  const SelectedGroup chosen{&group, filters};
  std::vector<uint32_t> taken, left;
  serial_for(group.size(), [&](size_t slot) { (chosen.passes(slot) ? taken : left).push_back(slot); });
  const auto add = [&](std::vector<Side>& sides, std::vector<uint32_t>& slots) {
    if (slots.size() == group.size()) return sides.push_back({source, &group});
    if (!slots.empty()) sides.push_back({source, &subsets_.emplace_back(subset_of(group, slots)), std::move(slots)});
  };
  add(linked_, taken);
  add(joining_, left);
}

// The density is that of all the dark particles, or else of the linked ones. A box that is loaded whole gives it.
double Linker::mean_spacing() const {
  if (weighed_.count == 0)
    throw usage_error("{}: has no particle with mass to link; give link LENGTH", population_.info().path);
  const SnapshotInfo& info = population_.info();
  const double mass =
      search_.linked.highres ? population_.family_mass.at(static_cast<size_t>(Family::dark)) : weighed_.mass;
  const double share_of_one = weighed_.mass / static_cast<double>(weighed_.count) / mass;
  const Vec3 period = population_.subject.period;
  const bool is_whole = !population_.subject.shard.options().is_partial();
  if (period.x > 0 && period.y > 0 && period.z > 0 && is_whole)
    return std::cbrt(share_of_one * period.x * period.y * period.z);
  if (const std::optional<double> critical = critical_density(info, 1))
    return std::cbrt(share_of_one * population_.mass() / (info.units.cosmology.omega_matter * *critical));
  throw usage_error(
      "{}: the mean spacing of its particles is not known without {}periodic box or a cosmology; give link LENGTH{}",
      info.path, is_whole ? "a " : "the whole of a ", is_whole ? ", --period L or --param FILE" : "");
}

std::vector<const Group*> Linker::groups_of(std::span<const Side> sides) {
  std::vector<const Group*> groups(sides.size());
  std::ranges::transform(sides, groups.begin(), &Side::group);
  return groups;
}

std::string Linker::summary() const {
  return fmt::format("{} {}particles within {:.6g}", format_count(weighed_.count),
                     search_.linked.highres ? "dark " : "", length_);
}

std::pair<size_t, Labels> Linker::link(Processor processor) const {
  static_assert(space::no_group == no_halo);
  space::Memberships found = find_friends(population_.world(), groups_of(linked_), groups_of(joining_),
                                          {length_, population_.subject.period, search_.least_members}, processor);
  Labels labels(population_.groups.size());
  const auto take = [&](std::span<const Side> sides, Labels& of_sides) {
    for (size_t i = 0; i < sides.size(); ++i) {
      const std::vector<uint32_t>& slots = sides[i].slots;
      Buffer<int64_t>& whole = labels[sides[i].source];
      if (slots.empty()) whole = std::move(of_sides[i]);
      if (whole.empty()) whole = Buffer<int64_t>(population_.groups[sides[i].source]->size());
      serial_for(slots.size(), [&](size_t k) { whole[slots[k]] = of_sides[i][k]; });
    }
  };
  population_.world().together([&] {
    take(linked_, found.linked);
    take(joining_, found.joining);
  });
  return {found.group_count, std::move(labels)};
}

}  // namespace hubble::halos
