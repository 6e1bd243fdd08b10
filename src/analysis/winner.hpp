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
  FileRecord record;
  bool found = false;

  // Ties go by position and then by the file's order, so that it does not matter which rank has which particle.
  bool beats(const Winner& other) const {
    const auto key = [](const Winner& w) {
      return std::tie(w.found, w.score, w.position.x, w.position.y, w.position.z, w.record.part, w.record.index);
    };
    return key(*this) > key(other);
  }
};

inline FileRecord record_of(const Subject& subject, const Patch& patch, size_t slot) {
  if (patch.paged() != nullptr) return {patch.group().origin().part, patch.paged()->first_row + slot - patch.begin()};
  const Provenance from = subject.provenance(patch.group());
  return {from.group->origin().part, from.group->index_in_part(from.slot(slot)), from.later};
}

// One thread's best so far.
class Contest {
 public:
  Contest(const Subject& subject, const Winner& leader) : subject_(subject), leader_(leader) {}

  const Winner& leader() const { return leader_; }
  void consider(Winner::Score score, const Patch& patch, size_t slot) {
    if (!(score[0] >= leader_.score[0])) return;  // NaN never wins.
    const Winner other{score, patch.group().positions()[slot], record_of(subject_, patch, slot), true};
    if (other.beats(leader_)) leader_ = other;
  }

 private:
  const Subject& subject_;
  Winner leader_;
};

// Collective. bound(patch) is at least the first score of any of its particles, and visit(patch, contest) considers
// them. Patches are tried from the most promising, and those that cannot win are skipped. The quest's promise is the
// same bound for the regions of an atlas.
template <class Bound, class Visit>
std::optional<Winner> find_winner(const Subject& subject, const Patches& patches, Bound bound, Visit visit,
                                  const Quest& quest) {
  const auto best = [](const std::vector<Winner>& all) {
    return std::ranges::min(all, [](const Winner& a, const Winner& b) { return a.beats(b); });
  };
  std::vector<Winner> winners(thread_count());
  const auto try_all = [&](std::span<const Patch> some, std::span<const uint32_t>) {
    std::vector<std::pair<double, const Patch*>> queue;
    for (const Patch& patch : some) queue.emplace_back(bound(patch), &patch);
    std::ranges::sort(queue, std::greater{}, [](const auto& entry) { return entry.first; });
    parallel_ranges(queue.size(), 4, [&](size_t begin, size_t end, int thread) {
      Contest contest(subject, winners[thread]);
      for (size_t i = begin; i < end && queue[i].first >= contest.leader().score[0]; ++i)
        visit(*queue[i].second, contest);
      winners[thread] = contest.leader();
      patches.advance(end - begin);
    });
    std::ranges::fill(winners, best(winners));
  };
  Reach reach{.quest = quest};
  reach.quest.enters = [&](const Region& region) {
    const double leading = winners[0].score[0], rounding = 0x1p-22 * std::abs(leading);  // Columns hold floats.
    return (!quest.enters || quest.enters(region)) && (!quest.promise || quest.promise(region) >= leading - rounding);
  };
  subject.world().together([&] { patches.for_each_turn(reach, try_all); });
  const Winner winner = best(subject.world().all_gather(best(winners)));
  return winner.found ? std::optional(winner) : std::nullopt;
}

}  // namespace hubble::analysis
