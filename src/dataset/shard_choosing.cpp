// Which groups serve a selection, and the quantities that have to be computed for it.
#include <algorithm>
#include <limits>

#include "core/cancel.hpp"
#include "dataset/highres.hpp"
#include "dataset/left_out.hpp"
#include "dataset/shard.hpp"
#include "dataset/smoothing.hpp"
#include "dataset/stars.hpp"

namespace hubble {
namespace {

bool can_serve(const Group& group, const std::string& quantity) {
  if (!can_have(group.family(), quantity)) return false;
  return std::ranges::all_of(sources_of(quantity),
                             [&](const std::string& source) { return group.has(source) || is_searched(source); });
}

// Black holes and sinks are points, unless they were given a size.
bool is_zero_for(Family family, const std::string& source) { return family == Family::bh && source == "h"; }

}  // namespace

void Shard::set_smoothing(const SmoothingOptions& smoothing, Vec3 period) {
  const bool same_search =
      smoothing.neighbors == smoothing_.neighbors && smoothing.estimator == smoothing_.estimator && period == period_;
  const bool same_source = smoothing.resmooth == smoothing_.resmooth;
  for (const std::string& name : searched_quantities()) {
    for (Group& group : groups_) {
      const bool in_file = snapshot_->info().parts[group.origin().part].has(name);
      if ((in_file && !same_source) || (!stores(group.origin().part, name) && !same_search)) group.drop(name);
    }
  }
  smoothing_ = smoothing;
  period_ = period;
}

bool Shard::needs_search(const Selection& selection, const std::string& quantity) const {
  return std::ranges::any_of(sources_of(quantity), [&](const std::string& source) {
    return is_searched(source) && lacks_for_search(selection, source);
  });
}

bool Shard::lacks_for_search(const Selection& selection, const std::string& source) const {
  const std::vector<Part>& parts = snapshot_->info().parts;
  for (size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].count == 0 || stores(part, source)) continue;
    for (const Family family : families_in(parts[part])) {
      const bool is_likely = family == parts[part].family || !takes(selection, parts[part].family, parts[part].type);
      if (is_zero_for(family, source)) continue;
      if (is_likely && takes(selection, family, parts[part].type) && !is_loaded(part, family)) return true;
    }
  }
  for (size_t i = 0; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    const bool wanted = group_counts_[i] > 0 && takes(selection, group.family(), group.type());
    if (is_zero_for(group.family(), source)) continue;
    if (wanted && !group.has(source) && !stores(group.origin().part, source)) return true;
  }
  return false;
}

bool Shard::knows_h(const Selection& selection) const {
  return !smoothing_.resmooth && all_have(snapshot_->info(), selection, "h");
}

void Shard::search(Family family) {
  load({.families = {family}});
  std::vector<Group*> members;
  for (Group& group : groups_) {
    if (group.family() == family) members.push_back(&group);
  }
  const std::vector<const Group*> inputs(members.begin(), members.end());
  std::vector<SmoothedFields> results =
      compute_smoothing(world_, inputs, period_, smoothing_, snapshot_->info(), options_);
  for (size_t i = 0; i < members.size(); ++i) {
    const size_t part = members[i]->origin().part;
    if (!stores(part, "h") && !is_zero_for(family, "h")) members[i]->set("h", std::move(results[i].h));
    if (!stores(part, "density")) members[i]->set("density", std::move(results[i].density));
  }
}

void Shard::derive(std::span<Group* const> groups, std::span<const std::string> quantities, const Observer& observer) {
  for (const std::string& quantity : quantities) {
    for (const std::string& source : sources_of(quantity)) {
      for (Group* group : groups) {
        if (group->has(source)) continue;
        if (is_zero_for(group->family(), source)) {
          group->set(source, Field(0.0));
        } else {
          search(group->family());
        }
      }
    }
  }
  computed_.provide(world_, groups, quantities, observer, [&](const Group& group, const std::string& source) {
    const bool is_scaled = is_a_mass(source) && options_.fraction < 1;
    return stores(group.origin().part, source) && !is_scaled ? further_digits(*snapshot_, group, source)
                                                             : Buffer<double>();
  });
}

double Shard::lightest_dark_mass() {
  if (lightest_dark_mass_) return *lightest_dark_mass_;
  double lightest = infinity;
  world_.together([&] {
    for (const Group& group : groups_) {
      if (!may_be_highres(group.family(), group.type())) continue;
      const Field& mass = group.field("mass");
      for (size_t cell = 0; cell < group.cells().size(); ++cell) {
        if (mass.bounds(cell).low >= lightest) continue;
        cancellation_point();
        const auto [begin, count] = group.cells()[cell];
        for (size_t slot = begin; slot < begin + count; ++slot) {
          if (mass[slot] > 0) lightest = std::min(lightest, mass[slot]);  // Tracers have no mass.
        }
      }
    }
  });
  return lightest_dark_mass_.emplace(world_.reduced(lightest, Reduction::min));
}

std::vector<SelectedGroup> Shard::choose(const Selection& selection, std::span<const std::string> quantities,
                                         const Observer& observer) {
  check_number_of_cuts(selection);
  if (Shard* alone = one_group_for(selection, quantities)) return alone->choose(selection, quantities, observer);
  const std::vector<std::string> needed = with_cut_quantities(quantities, selection);
  load(selection, needed);

  std::vector<Group*> serving;
  std::vector<Lack> lacks;
  for (size_t i = 0; i < groups_.size(); ++i) {
    Group& group = groups_[i];
    if (group_counts_[i] == 0 || !takes(selection, group.family(), group.type())) continue;
    const auto lacked = std::ranges::find_if(needed, [&](const std::string& name) { return !can_serve(group, name); });
    if (lacked == needed.end()) {
      serving.push_back(&group);
    } else {
      lacks.push_back({&snapshot_->info().parts[group.origin().part], group.family(), *lacked});
    }
  }
  report_left_out(snapshot_->info(), lacks, !serving.empty(), options_.is_partial());

  derive(serving, needed, observer);
  settle_cuts(serving, selection, observer);

  const double lightest = selection.highres ? lightest_dark_mass() : 0;
  std::vector<SelectedGroup> chosen;
  chosen.reserve(serving.size());
  for (const Group* group : serving) chosen.push_back(chosen_from(*group, selection, quantities, observer, lightest));
  return chosen;
}

}  // namespace hubble
