#include "analysis/patch.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "analysis/subject.hpp"
#include "dataset/range_filter.hpp"
#include "space/tree.hpp"

namespace hubble::analysis {
namespace {

constexpr uint32_t no_patch = std::numeric_limits<uint32_t>::max();

void read_shifted(const Field& field, double shift, size_t begin, size_t count, double* __restrict values) {
  if (field.is_column()) {
    const float* column = field.terms()[0].column->values().data() + begin;
    for (size_t i = 0; i < count; ++i) values[i] = column[i] + shift;
  } else {
    std::fill_n(values, count, field.offset() + shift);
    field.add_terms(begin, {values, count});
  }
}

// The multiple of the period that wrap() takes from an offset.
double turns(double offset, double period) { return period > 0 ? period * std::floor(offset / period + 0.5) : 0; }

Passing verdict_on(const SelectedGroup& chosen, size_t cell) {
  Passing verdict = chosen.group->cells()[cell].count > 0 ? Passing::all : Passing::none;
  for (const RangeFilter& filter : chosen.filters) verdict = std::min(verdict, passing(filter, cell));
  return verdict;
}

}  // namespace

Distances distances_to(const Box& box, Vec3 point, Vec3 period) {
  const Vec3 to_middle = glm::abs(wrap(box.middle() - point, period));
  const Vec3 half = 0.5 * box.size() + 0x1p-48 * (glm::abs(box.middle()) + box.size() + glm::abs(point));
  const Vec3 nearest = glm::max(to_middle - half, Vec3{0}), farthest = to_middle + half;
  return {glm::dot(nearest, nearest), glm::dot(farthest, farthest)};
}

void Run::read(const Field& field, Values& values) const { read_shifted(field, 0, begin, count, values.data()); }

Patch::Patch(const SelectedGroup& chosen, size_t cell, bool all_pass, const PagedCell* paged)
    : chosen_(&chosen), cell_(cell), all_pass_(all_pass), paged_(paged), bounds_(chosen.group->bounds(cell)) {
  for (size_t axis = 0; axis < 3; ++axis) {
    high_[axis] = &group().field(position_names[axis]);
    if (group().has(residual_names[axis])) low_[axis] = &group().field(residual_names[axis]);
  }
}

Origin Patch::origin_in_atlas() const {
  const auto count = static_cast<uint32_t>(size());
  return {group().origin().part, {paged_->first_row, count, count, count}};
}

Distances Patch::distances(Vec3 point, Vec3 period) const { return distances_to(bounds_, point, period); }

bool is_in_one_image(const Box& box, Vec3 point, Vec3 period) {
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.low[axis] - point[axis], high = box.high[axis] - point[axis];
    if (turns(low, period[axis]) != turns(high, period[axis])) return false;
  }
  return true;
}

Vec3 Patch::mean_position() const {
  Vec3 sum;
  for (int axis = 0; axis < 3; ++axis) {
    sum[axis] = high_[axis]->sum(cell_, size()) + (low_[axis] != nullptr ? low_[axis]->sum(cell_, size()) : 0);
  }
  return sum / static_cast<double>(size());
}

void Patch::locate(Run& run, Vec3 origin, Vec3 period) const {
  for (int axis = 0; axis < 3; ++axis) {
    double* offsets = run.offsets[axis].data();
    const double side = period[axis], first = turns(bounds_.low[axis] - origin[axis], side);
    const double rest = low_[axis] != nullptr ? low_[axis]->offset() : 0;
    read_shifted(*high_[axis], rest - origin[axis] - first, run.begin, run.count, offsets);
    if (low_[axis] != nullptr) low_[axis]->add_terms(run.begin, {offsets, run.count});
    const double last = turns(bounds_.high[axis] - origin[axis], side);
    if (last - first > 1.5 * side) {
      for (size_t i = 0; i < run.count; ++i) offsets[i] -= turns(offsets[i], side);
    } else if (last != first) {
      for (size_t i = 0; i < run.count; ++i) offsets[i] -= offsets[i] >= side / 2 ? side : 0;
    }
  }
}

Patches::Patches(std::vector<SelectedGroup> chosen, std::string task, uint64_t passes)
    : chosen_(std::move(chosen)), patches_(find_patches()), progress_(std::move(task), passes * patches_.size()) {}

Patches::Patches(const Subject& subject, const std::vector<std::string>& quantities, std::string task, uint64_t passes)
    : pager_(subject.pager),
      query_{subject.selection, quantities, subject.observer},
      paged_particles_(pager_ != nullptr ? pager_->check(query_) : 0),
      chosen_(pager_ != nullptr ? std::vector<SelectedGroup>() : subject.choose(quantities)),
      patches_(find_patches({subject.scope, subject.period})),
      progress_(std::move(task), passes * (patches_.size() + paged_particles_)) {}

Reach Patches::outline(uint64_t stand_ins, StandIns kind) const {
  const auto is_small = [most = 2 * paged_particles_ / stand_ins](const Region& region) {
    return region.particles <= most;
  };
  return {.quest = {.takes_stand_in = is_small, .stand_ins = kind}};
}

void Patches::for_each_turn(const Reach& reach, const Turn& visit) const {
  if (pager_ != nullptr) return page_through(reach, visit);
  const std::vector<uint32_t> reached = within(reach);
  advance(patches_.size() - reached.size());
  visit(patches_, reached);
}

void Patches::page_through(const Reach& reach, const Turn& visit) const {
  Quest quest = reach.quest;
  quest.enters = [&](const Region& region) {
    const auto& [center, radius] = reach.sphere;
    return distances_to(region.box, center, reach.period).nearest <= radius * radius &&
           (!reach.quest.enters || reach.quest.enters(region));
  };
  pager_->for_each_turn(query_, quest, [&](std::span<const PagedCell> cells, uint64_t rows) {
    std::vector<Patch> patches;
    for (const PagedCell& paged : cells) {
      const Passing verdict = verdict_on(*paged.chosen, paged.cell);
      if (verdict != Passing::none) patches.emplace_back(*paged.chosen, paged.cell, verdict == Passing::all, &paged);
    }
    std::vector<uint32_t> all(patches.size());
    std::iota(all.begin(), all.end(), 0);
    visit(patches, all);
    advance(rows);
  });
}

void Patches::for_each_cell(size_t group, const Reach& reach, const std::function<void(uint32_t)>& visit) const {
  const double limit = reach.sphere.radius * reach.sphere.radius;
  if (limit == infinity) {
    for (uint32_t cell = 0; cell < chosen_[group].group->cells().size(); ++cell) visit(cell);
    return;
  }
  if (trees_.size() == group) trees_.push_back(chosen_[group].group->tree());
  const space::Tree& tree = *trees_[group];
  const auto enters = [&](space::Node node) {
    return distances_to(tree.box(node), reach.sphere.center, reach.period).nearest <= limit;
  };
  tree.walk(enters, [&](space::Node cell) {
    visit(cell.first);
    return true;
  });
}

std::vector<Patch> Patches::find_patches(const Reach& scope) {
  std::vector<Patch> patches;
  for (size_t k = 0; k < chosen_.size(); ++k) {
    const SelectedGroup& one = chosen_[k];
    std::vector<uint32_t>& patch_of_cell = patch_of_cell_.emplace_back(one.group->cells().size(), no_patch);
    for_each_cell(k, scope, [&](uint32_t cell) {
      const Passing verdict = verdict_on(one, cell);
      if (verdict == Passing::none) return;
      patch_of_cell[cell] = static_cast<uint32_t>(patches.size());
      patches.emplace_back(one, cell, verdict == Passing::all);
    });
  }
  return patches;
}

std::vector<uint32_t> Patches::within(const Reach& reach) const {
  std::vector<uint32_t> indices;
  for (size_t k = 0; k < chosen_.size(); ++k) {
    for_each_cell(k, reach, [&](uint32_t cell) {
      if (patch_of_cell_[k][cell] != no_patch) indices.push_back(patch_of_cell_[k][cell]);
    });
  }
  return indices;
}

}  // namespace hubble::analysis
