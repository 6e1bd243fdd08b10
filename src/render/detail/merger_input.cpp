#include "render/detail/merger_input.hpp"

#include <algorithm>
#include <cmath>

#include "dataset/group.hpp"

namespace hubble {

levels::Points MergerInput::points_of(Cell cell, size_t number) const {
  levels::Points points{.width = values.size()};
  std::vector<const RangeFilter*> undecided;
  for (const RangeFilter& filter : filters) {
    const Passing some = passing(filter, number);
    if (some == Passing::none) return points;
    if (some == Passing::some) undecided.push_back(&filter);
  }
  const Group::Positions positions(position, has_residuals ? &residual : nullptr);
  points.points.reserve(cell.count);
  points.values.reserve(cell.count * values.size());
  for (size_t slot = cell.begin; slot < size_t{cell.begin} + cell.count; ++slot) {
    const double amount = mass[slot] * weight[slot], own_h = h[slot];
    if (amount == 0 || std::isnan(amount) || std::isnan(own_h)) continue;
    if (!std::ranges::all_of(undecided, [&](const RangeFilter* filter) { return filter->passes(slot); })) continue;
    for (const Field& value : values) points.values.push_back(value[slot]);
    if (std::ranges::any_of(points.values_of(points.size()), [](double value) { return std::isnan(value); })) {
      points.values.resize(points.size() * points.width);
    } else {
      points.points.push_back({positions[slot], amount, own_h > 0 ? own_h * own_h : 0});
    }
  }
  return points;
}

}  // namespace hubble
