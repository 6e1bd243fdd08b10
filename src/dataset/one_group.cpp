#include "dataset/one_group.hpp"

#include <algorithm>
#include <cmath>

namespace hubble {

std::optional<StoredGroup> only_group_of(const Selection& selection, const Snapshot& snapshot) {
  if (selection.highres) return std::nullopt;  // The lightest particles are those of the whole snapshot.
  for (const bool is_subhalo : {true, false}) {
    for (const Cut& cut : selection.cuts) {
      const bool names_one = cut.comparison == Comparison::equal && cut.value >= 0 && cut.value < 0x1p53;
      const StoredGroup group{names_one ? static_cast<int64_t>(cut.value) : 0, is_subhalo};
      if (names_one && cut.quantity == group.quantity() && is_in_group_order(snapshot, group)) return group;
    }
  }
  return std::nullopt;
}

double fraction_to_load(const LoadOptions& options, const Snapshot& snapshot) {
  if (!options.group || options.fraction >= 1) return options.fraction;
  uint64_t rows = 1;
  for (size_t part = 0; part < snapshot.info().parts.size(); ++part)
    rows += rows_of(*options.group, snapshot, part).count;
  return std::min(1.0, options.fraction * static_cast<double>(snapshot.info().count() + 1) / static_cast<double>(rows));
}

}  // namespace hubble
