// The best particle by some measure, over threads and ranks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>

#include "analysis/patch.hpp"
#include "analysis/records.hpp"
#include "parallel/world.hpp"

namespace hubble::analysis {

struct Winner {
  using Score = std::array<double, 2>;  // The larger wins, by the first number and then the second.

  Score score{-infinity, -infinity};
  Vec3 position{0};
  FileRecord record;  // Of a particle of the shard. Those between two outputs have none.
  bool found = false;

  // Ties go by position and then by the file's order, so that it does not matter which rank has which particle.
  bool beats(const Winner& other) const {
    const auto key = [](const Winner& w) {
      return std::tie(w.found, w.score, w.position.x, w.position.y, w.position.z, w.record.part, w.record.index);
    };
    return key(*this) > key(other);
  }
  void consider(Score candidate, const Patch& patch, size_t slot) {
    if (!(candidate[0] >= score[0])) return;  // NaN never wins.
    const Group& group = patch.group();
    const FileRecord place{group.origin().part, group.order().empty() ? 0 : group.index_in_part(slot)};
    if (const Winner other{candidate, group.positions()[slot], place, true}; other.beats(*this)) *this = other;
  }
};

// Collective. bound(patch) is at least the first score of any of its particles, and visit(patch, winner) considers
// them. Patches are tried from the most promising, and those that cannot win are skipped.
template <class Bound, class Visit>
std::optional<Winner> find_winner(const World& world, const Patches& patches, Bound bound, Visit visit) {
  std::vector<std::pair<double, const Patch*>> queue;
  for (const Patch& patch : patches.all()) queue.emplace_back(bound(patch), &patch);
  std::ranges::sort(queue, std::greater{}, [](const auto& entry) { return entry.first; });
  std::vector<Winner> winners(thread_count());
  parallel_ranges(queue.size(), 4, [&](size_t begin, size_t end, int thread) {
    Winner winner = winners[thread];
    for (size_t i = begin; i < end && queue[i].first >= winner.score[0]; ++i) visit(*queue[i].second, winner);
    winners[thread] = winner;
  });
  const auto best = [](const std::vector<Winner>& all) {
    return std::ranges::min(all, [](const Winner& a, const Winner& b) { return a.beats(b); });
  };
  const Winner winner = best(world.all_gather(best(winners)));
  return winner.found ? std::optional(winner) : std::nullopt;
}

}  // namespace hubble::analysis
