// This rank's share of a snapshot. Families and columns are read, or computed, when first asked for.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/computed_columns.hpp"
#include "dataset/reading.hpp"
#include "dataset/selected_group.hpp"
#include "dataset/selection.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

// Whatever has particles to choose from: a shard, or the particles between two outputs.
class Particles {
 public:
  virtual ~Particles() = default;

  // Collective. The groups that a selection takes and that have all the quantities, which are loaded or computed first.
  // A family that lacks one is left out with a note; if all lack it, that is an error which lists the known names.
  // Besides the file's own there are those of dataset/quantities.hpp, and whatever was set on the groups.
  // It makes no collective call when all is loaded. The result holds until the next call.
  virtual std::vector<SelectedGroup> choose(const Selection& selection, std::span<const std::string> quantities,
                                            const Observer& observer = {}) = 0;

  // Whether the file stores h for all that a selection takes. Plugins then move spheres, even in the point modes.
  virtual bool knows_h(const Selection& /*selection*/) const { return false; }
};

// Every rank has the same list of groups with the same quantities, though any group may be empty on any rank.
// Methods that load or compute are collective, and fail on all ranks together.
class Shard final : public Particles {
 public:
  Shard(World world, std::shared_ptr<const Snapshot> snapshot, LoadOptions options = {});

  const World& world() const { return world_; }
  const Snapshot& snapshot() const { return *snapshot_; }
  const LoadOptions& options() const { return options_; }

  // Computed h and densities are dropped when these change. The same on all ranks; makes no collective call.
  void set_smoothing(const SmoothingOptions& smoothing, Vec3 period);
  // Whether choosing this quantity would start a neighbour search.
  bool needs_search(const Selection& selection, const std::string& quantity) const;

  std::vector<SelectedGroup> choose(const Selection& selection, std::span<const std::string> quantities,
                                    const Observer& observer = {}) override;
  bool knows_h(const Selection& selection) const override;

  // Collective. Reads the selection's families, with those of the quantities that the file has, in one pass.
  void load(const Selection& selection, std::span<const std::string> quantities = {});

  // Lets load() and choose() serve a cut such as halo==5 from that halo's rows alone, wherever that gives the same
  // result. Those rows are then kept apart from groups().
  void allow_one_group(bool is_allowed) { may_load_one_group_ = is_allowed; }

  // The groups loaded so far. Loading adds to the end, and moves none.
  std::deque<Group>& groups() { return groups_; }
  const std::deque<Group>& groups() const { return groups_; }

  // Not collective. A group's ids by slot: the file's, or else each particle's index in the whole file.
  Buffer<int64_t> read_ids(const Group& group) const;

  // Of the loaded particles, on all ranks.
  uint64_t count() const { return count_ == 0 && one_group_ ? one_group_->count_ : count_; }
  const Box& bounds() const { return count_ == 0 && one_group_ ? one_group_->bounds_ : bounds_; }

 private:
  // One family of a part, read but not yet agreed on by the ranks.
  struct Arrival {
    size_t part = 0;
    Family family = Family::dark;
    std::vector<std::string> names;
    std::vector<Group> groups;
    std::vector<uint64_t> not_finite;  // For each name.
    uint64_t unusable = 0;
  };

  Shard* one_group_for(const Selection& selection, std::span<const std::string> quantities);
  bool is_loaded(size_t part, Family family) const;
  std::vector<Arrival> missing(const Selection& selection, std::span<const std::string> quantities) const;
  void read(Arrival& arrival) const;
  void adopt(Arrival& arrival);
  void load_columns(Group& group, std::span<const std::string> quantities);
  void refuse_if_too_large(double bytes_on_this_rank, int ranks_yet_to_load) const;
  void refuse_if_too_large(std::span<const Arrival> wanted) const;
  bool stores(size_t part, const std::string& quantity) const;
  std::vector<std::string> stored_among(size_t part, std::span<const std::string> quantities) const;
  bool lacks_for_search(const Selection& selection, const std::string& source) const;
  void search(Family family);
  void derive(std::span<Group* const> groups, std::span<const std::string> quantities, const Observer& observer);
  void settle_cuts(std::span<Group* const> groups, const Selection& selection, const Observer& observer);
  double lightest_dark_mass();

  World world_;
  std::shared_ptr<const Snapshot> snapshot_;
  LoadOptions options_;
  SmoothingOptions smoothing_;
  Vec3 period_{0};
  std::deque<Group> groups_;
  std::vector<uint64_t> group_counts_;  // On all ranks.
  uint64_t count_ = 0;
  Box bounds_;
  ComputedColumns computed_;
  std::optional<double> lightest_dark_mass_;
  bool may_load_one_group_ = false;
  std::unique_ptr<Shard> one_group_;
};

}  // namespace hubble
