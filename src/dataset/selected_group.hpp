#pragma once

#include <string>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/range_filter.hpp"
#include "dataset/selection.hpp"

namespace hubble {

// A group that a selection takes, with its cuts and the quantities that were asked for, in the order asked.
struct SelectedGroup {
  const Group* group = nullptr;
  std::vector<RangeFilter> filters;
  std::vector<Field> fields;

  bool passes(size_t slot) const {
    for (const RangeFilter& filter : filters) {
      if (!filter.passes(slot)) return false;
    }
    return true;
  }
};

// A group with a selection's cuts, whose sources are all loaded and whose columns are computed. `lightest_dark_mass`
// matters to highres alone.
SelectedGroup chosen_from(const Group& group, const Selection& selection, std::span<const std::string> quantities,
                          const Observer& observer, double lightest_dark_mass);

}  // namespace hubble
