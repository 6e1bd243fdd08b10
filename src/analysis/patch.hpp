// How measurements walk over particles: a cell at a time, skipping the branches of a group's tree whose bounds rule
// them out. The cells of an atlas are read on the way. Not collective.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/pager.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"
#include "dataset/selected_group.hpp"

namespace hubble {
struct Subject;
}

namespace hubble::analysis {

// Consecutive slots of a cell, with their positions relative to some point.
struct Run {
  static constexpr size_t most = 256;
  using Values = std::array<double, most>;

  size_t begin = 0;
  size_t count = 0;
  std::array<Values, 3> offsets;

  Vec3 offset(size_t i) const { return {offsets[0][i], offsets[1][i], offsets[2][i]}; }
  void read(const Field& field, Values& values) const;
};

// The least and the greatest squared distance from a point.
struct Distances {
  double nearest = 0;
  double farthest = 0;
};

Distances distances_to(const Box& box, Vec3 point, Vec3 period);
// Whether the same periodic image is the nearest to the point for all that is in the box.
bool is_in_one_image(const Box& box, Vec3 point, Vec3 period);

// The sphere outside which a pass has nothing to do.
struct Reach {
  Sphere sphere{Vec3{0}, infinity};
  Vec3 period{0};
  Quest quest;  // What else may spare an atlas some reading. Cells in memory are visited whatever it says.
};

// A cell of a chosen group.
class Patch {
 public:
  Patch(const SelectedGroup& chosen, size_t cell, bool all_pass, const PagedCell* paged = nullptr);

  const Group& group() const { return *chosen_->group; }
  const Field& field(size_t index) const { return chosen_->fields[index]; }
  size_t cell() const { return cell_; }
  size_t begin() const { return group().cells()[cell_].begin; }
  size_t size() const { return group().cells()[cell_].count; }
  const Box& bounds() const { return bounds_; }
  bool all_pass() const { return all_pass_; }
  bool passes(size_t slot) const { return all_pass_ || chosen_->passes(slot); }
  const PagedCell* paged() const { return paged_; }  // Null for a cell in memory.
  double multiplicity() const { return paged_ != nullptr ? paged_->multiplicity : 1; }
  Origin origin_in_atlas() const;  // Of a paged cell of real particles.

  Distances distances(Vec3 point, Vec3 period) const;
  bool touches(Sphere sphere, Vec3 period) const {
    return distances(sphere.center, period).nearest <= sphere.radius * sphere.radius;
  }
  bool is_in_one_image(Vec3 point, Vec3 period) const { return analysis::is_in_one_image(bounds_, point, period); }
  Vec3 mean_position() const;  // By number, before any cut.

  // Calls visit(run), with offsets to the nearest periodic images. The cuts are not applied.
  template <class Visit>
  void for_each_run(Vec3 origin, Vec3 period, Visit visit) const {
    Run run;
    for (run.begin = begin(); run.begin < begin() + size(); run.begin += Run::most) {
      run.count = std::min(Run::most, begin() + size() - run.begin);
      locate(run, origin, period);
      visit(run);
    }
  }

  // Calls visit(slot, offset, squared distance) for the particles in the sphere that pass the cuts.
  template <class Visit>
  void for_each_within(Sphere sphere, Vec3 period, Visit visit) const {
    if (!touches(sphere, period)) return;
    for_each_run(sphere.center, period, [&](const Run& run) {
      for (size_t i = 0; i < run.count; ++i) {
        const Vec3 offset = run.offset(i);
        const double squared = glm::dot(offset, offset);
        if (squared < sphere.radius * sphere.radius && passes(run.begin + i)) visit(run.begin + i, offset, squared);
      }
    });
  }

 private:
  void locate(Run& run, Vec3 origin, Vec3 period) const;

  const SelectedGroup* chosen_;
  size_t cell_;
  bool all_pass_;
  const PagedCell* paged_;
  Box bounds_;
  std::array<const Field*, 3> high_{}, low_{};
};

// The cells of chosen groups, less those that a cut rejects whole.
class Patches {
 public:
  // While it lives it reports the progress of the task, which is expected to take so many passes over the patches.
  explicit Patches(std::vector<SelectedGroup> chosen, std::string task = "Measuring", uint64_t passes = 1);
  // Collective. Those of a subject, whose fields are these quantities.
  Patches(const Subject& subject, const std::vector<std::string>& quantities, std::string task, uint64_t passes = 1);
  Patches(const Patches&) = delete;
  Patches& operator=(const Patches&) = delete;

  // Calls visit(patches, reached) once, or for an atlas with as many patches at a time as fit in memory. `reached` has
  // the indices, rising, of those that may have a particle within reach.
  using Turn = std::function<void(std::span<const Patch> patches, std::span<const uint32_t> reached)>;
  void for_each_turn(const Reach& reach, const Turn& visit) const;
  // Says that so many patches are done with. It is safe on any thread, and is a cancellation point.
  void advance(size_t patches) const { progress_.advance(patches); }

  // The whole of an atlas, as about so many stand-ins. For particles in memory it is all of them.
  Reach outline(uint64_t stand_ins, StandIns kind) const;

  // Calls visit(patch, tally) for every patch within reach, and returns the tallies, each begun as `empty`. Which
  // patches a tally takes does not depend on the threads' timing, so a run that is repeated adds up to the same bits.
  template <class Tally, class Visit>
  std::vector<Tally> tally(const Tally& empty, Visit visit, const Reach& reach = {}) const {
    std::vector<Tally> tallies;
    for_each_turn(reach, [&](std::span<const Patch> patches, std::span<const uint32_t> reached) {
      std::vector<std::vector<uint32_t>> shares(std::min<size_t>(2 * thread_count(), patches.size()));
      for (const uint32_t index : reached) shares[index % shares.size()].push_back(index);
      const size_t begun = tallies.size();
      tallies.resize(std::max(begun, shares.size()));
      parallel_for(shares.size(), [&](size_t share, int) {
        Tally tally = share < begun ? std::move(tallies[share]) : Tally(empty);
        for (const uint32_t index : shares[share]) {
          visit(patches[index], tally);
          advance(1);
        }
        tallies[share] = std::move(tally);
      });
    });
    return tallies;
  }

 private:
  std::vector<Patch> find_patches(const Reach& scope = {});
  void for_each_cell(size_t group, const Reach& reach, const std::function<void(uint32_t)>& visit) const;
  std::vector<uint32_t> within(const Reach& reach) const;
  void page_through(const Reach& reach, const Turn& visit) const;

  Pager* pager_ = nullptr;
  Query query_;
  uint64_t paged_particles_ = 0;
  std::vector<SelectedGroup> chosen_;
  std::vector<std::vector<uint32_t>> patch_of_cell_;               // For each group.
  mutable std::vector<std::shared_ptr<const space::Tree>> trees_;  // Fetched by the first pass that has a reach.
  std::vector<Patch> patches_;
  mutable Progress progress_;
};

}  // namespace hubble::analysis
