// Marked particles are known by their ids, so that marks hold from one output to the next.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/subject.hpp"

namespace hubble {

// The same on every rank. A copy shares its ids, so adding a few to a copy of many is quick.
class Marks {
 public:
  void add(std::span<const int64_t> ids);
  // Says which output the ids are from. If it stores none, they are indices, which hold only while the counts do.
  void tie_to(const SnapshotInfo& info);
  bool can_match(const SnapshotInfo& info) const;  // Whether the ids mean the same particles in that output.
  bool match_or_warn(const SnapshotInfo& info) const;
  void clear() { *this = {}; }
  bool empty() const { return runs_.empty(); }
  uint64_t stamp() const { return stamp_; }  // It differs between marks that differ.
  std::vector<int64_t> ids() const;          // Rising, each once.

  // Collective. Loads the selection's families, and gives each loaded group the quantity "marked": 1 or 0.
  // Call it before any use of that quantity: it costs nothing when the groups are up to date.
  void apply(Shard& shard, const Selection& selection) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(runs_, numbering_, stamp_);
  }

 private:
  // Rising ids, which never change once they are shared.
  struct Run {
    std::shared_ptr<std::vector<int64_t>> ids = std::make_shared<std::vector<int64_t>>();

    template <class Archive>
    void serialize(Archive& archive) {
      archive(*ids);
    }
  };

  std::vector<Run> runs_;  // Each is over twice as long as the next, so they are few, and an id is seldom merged.
  std::optional<std::vector<uint64_t>> numbering_;  // That output's counts, or none of them if it stores ids.
  uint64_t stamp_ = 0;  // A hash of all that was added, by which a group tells whether its marks are these.
};

// The selection, narrowed to the marked particles.
Selection only_marked(Selection selection);

std::vector<int64_t> ids_within(const Subject& subject, Sphere sphere);

// The centre of mass of the marked particles, in any family.
Vec3 center_of_marks(const Subject& subject, const Marks& marks);

}  // namespace hubble
