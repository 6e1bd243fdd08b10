#include "analysis/extremes.hpp"

#include <span>

#include "analysis/patch.hpp"

namespace hubble {

std::vector<ValueBounds> find_extremes(const Subject& subject, const std::vector<std::string>& quantities,
                                       const std::vector<double>& floors) {
  const auto visit = [&](const analysis::Patch& patch, std::vector<ValueBounds>& tally) {
    for (size_t i = 0; i < tally.size(); ++i) {
      const Field& field = patch.field(i);
      const Interval bounds = field.bounds(patch.cell());
      if (bounds.high <= floors[i] || (bounds.low >= tally[i].least && bounds.high <= tally[i].most)) continue;
      for (size_t slot = patch.begin(); slot < patch.begin() + patch.size(); ++slot) {
        const double value = field[slot];
        const bool is_new = value > floors[i] && (value < tally[i].least || value > tally[i].most);
        if (is_new && patch.passes(slot)) tally[i].include({value, value});
      }
    }
  };
  std::vector<ValueBounds> found(floors.size());
  const auto include = [&](std::span<const std::vector<ValueBounds>> tallies) {
    for (const std::vector<ValueBounds>& tally : tallies) {
      for (size_t i = 0; i < found.size(); ++i) found[i].include(tally[i]);
    }
  };
  const analysis::Patches patches(subject, quantities, "Finding the range");
  subject.world().together([&] { include(patches.tally(found, visit)); });
  include(subject.world().all_gather(found));
  return found;
}

}  // namespace hubble
