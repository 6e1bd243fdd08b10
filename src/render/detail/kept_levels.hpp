// The levels that a rank has built for its groups, or is building. Each set is known by the very columns that it was
// made from, so it serves any layer that reads the same, and is dropped when one of those columns is.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "render/detail/error_gauge.hpp"
#include "render/detail/group_levels.hpp"
#include "render/interaction.hpp"

namespace hubble {

// It makes no collective call.
class KeptLevels {
 public:
  struct Found {
    std::shared_ptr<const GroupLevels> levels;
    bool is_coming = false;  // Without levels and without this, there is no room for them.
  };

  KeptLevels();
  ~KeptLevels();
  KeptLevels(const KeptLevels&) = delete;
  KeptLevels& operator=(const KeptLevels&) = delete;

  // Drops what is of no more use, and stops building what the last frame with a Detail did not ask for.
  void begin_frame(const Detail& detail);
  // Levels that are missing are built now if the frame waits, and else in the background, at a low priority. They take
  // at most `memory` together, or half of what this rank's node has free, shared among its ranks.
  Found find(const Group& group, MergerInput input, const Detail& detail, int ranks_on_node);

  ErrorGauge& gauge() { return gauge_; }  // It forgets its readings whenever new levels are needed.

 private:
  struct Entry;
  using Entries = std::list<Entry>;

  Entries::iterator drop(Entries::iterator entry);
  bool make_room(LevelsOrder& order, const Entry& wanted, const Detail& detail, int ranks_on_node);
  void build_in_background(Entry& entry, LevelsOrder order);

  std::timed_mutex one_at_a_time_;  // Of the builders.
  Entries entries_;                 // The one that was used last comes first.
  Entries stopping_;                // Nobody waits for their builders to notice.
  uint64_t frame_ = 0;
  ErrorGauge gauge_;
};

}  // namespace hubble
