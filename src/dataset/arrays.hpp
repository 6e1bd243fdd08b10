// Particles that the ranks already hold, as a snapshot. A simulation on any number of ranks hands over its own:
//
//   const OwnSet gas{Family::gas, n, {{"x", {&p[0].x, sizeof(Particle)}}, {"y", {&p[0].y, sizeof(Particle)}},
//                                     {"z", {&p[0].z, sizeof(Particle)}}, {"mass", masses.data()}}};
//   Shard shard(world, snapshot_of_arrays(world, {.sets = {gas}}));
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/strided.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

// One number for each of this rank's particles in a set. The first may be null on a rank that has none.
struct OwnValues {
  OwnValues() = default;
  template <class T>
  OwnValues(const T* first, ptrdiff_t stride = sizeof(T)) : numbers(first, stride) {}  // NOLINT(*-explicit-*)
  OwnValues(Strided borrowed, std::shared_ptr<const void> keeper) : numbers(borrowed), owner(std::move(keeper)) {}

  Strided numbers;
  std::shared_ptr<const void> owner;  // Optional. It is kept for as long as the snapshot lives.
};

// The names are those of io/snapshot.hpp, or any other.
struct OwnColumn {
  std::string name;
  OwnValues values;
  Dimension dimension;               // Names that Hubble knows, such as x and density, have their usual one.
  std::function<OwnValues()> fetch;  // If it is set, it gives the values when they are first needed.
};

// Particles of one family. It needs x, y and z; without a column of masses each particle weighs 1.
struct OwnSet {
  Family family = Family::dark;
  uint64_t count = 0;  // On this rank. It may be 0.
  std::vector<OwnColumn> columns;
};

// Only the counts and the values may differ between the ranks.
struct OwnArrays {
  std::vector<OwnSet> sets;
  Vec3 period{0};  // 0 where an axis is open.
  Vec3 box_center{0};
  double time = 0;
  Units units;
  std::shared_ptr<const void> owner;  // Optional. It is kept for as long as the snapshot lives.
};

// Each set is a part, with the particles of all ranks in rank order, of which a rank reads only its own. The arrays are
// borrowed and never written: they must stay as they are for as long as the snapshot is in use.
class ArraySnapshot final : public Snapshot {
 public:
  // `runs` has an entry for each set, or none if this process holds all the particles.
  ArraySnapshot(SnapshotInfo info, OwnArrays arrays, std::vector<std::vector<uint64_t>> runs = {}, int rank = 0,
                std::optional<int> gpu = {});
  ~ArraySnapshot() override;

  const SnapshotInfo& info() const override { return info_; }
  std::span<const uint64_t> own_runs(size_t part) const override;
  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override;
  bool is_single(size_t part, std::string_view quantity) const override;

  // Reads the particles at some indices, which count from this rank's first.
  void pick(size_t part, std::span<const uint64_t> indices, const Destination& destination) const;

  // Gives a column the dimension that became known only as it was fetched. Nothing may have used the column yet.
  void learn_dimension(size_t part, std::string_view name, const Dimension& dimension) const;

  uint64_t own_first(size_t part) const { return runs_.empty() ? 0 : runs_[part][rank_]; }  // Its index in the part.
  uint64_t own_count(size_t part) const { return arrays_.sets.at(part).count; }
  Strided numbers(size_t part, std::string_view name) const;  // This rank's. It fetches them if need be.
  bool is_at_hand(size_t part,
                  std::string_view name) const;    // Whether they were given without a function to fetch them.
  std::optional<int> gpu() const { return gpu_; }  // The one that holds any of this rank's.

 private:
  struct Fetched;
  void copy(const Strided& numbers, size_t count, const uint64_t* indices, const Destination& destination) const;

  mutable SnapshotInfo info_;
  OwnArrays arrays_;
  std::vector<std::vector<uint64_t>> runs_;
  int rank_;
  std::optional<int> gpu_;
  std::unique_ptr<Fetched> fetched_;
};

inline constexpr std::string_view format_of_arrays = "arrays";

// Collective. If any rank's arrays are faulty, or the ranks disagree on what they hold, all of them throw a usage
// error.
std::shared_ptr<const ArraySnapshot> snapshot_of_arrays(const World& world, OwnArrays arrays);

}  // namespace hubble
