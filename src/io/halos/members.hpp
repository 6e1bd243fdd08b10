// Which halo each particle is in, as columns that a snapshot serves like its own.
#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/assembly.hpp"
#include "io/halos/catalog.hpp"

namespace hubble::io::halos {

// A halo's number for each particle, or -1: one source for each of the snapshot's parts.
using Labels = std::vector<Source>;

struct Membership {
  std::vector<std::string> quantities;  // "halo", and perhaps "subhalo". None if the catalogue names no members.
  std::function<std::vector<Labels>(const AssembledSnapshot&)> read;  // Labels for each of those.
  bool is_group_order = false;                                        // Each source that it gives is then a GroupOrder.
};

// Reads a membership when one of its columns is first wanted. Column q * parts + p is quantity q of part p.
class DeferredLabels final : public Table {
 public:
  DeferredLabels(Membership membership, AssembledSnapshot snapshot)
      : membership_(std::move(membership)), snapshot_(std::move(snapshot)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override;
  const Source& source_of(size_t column) const;
  bool is_group_order() const { return membership_.is_group_order; }

 private:
  Membership membership_;
  AssembledSnapshot snapshot_;
  mutable std::mutex mutex_;
  mutable std::vector<Labels> labels_;
  mutable std::exception_ptr refusal_;  // A damaged file is not read again by each thread.
};

// A column of whole numbers that a function gives for a run of rows.
Source whole_numbers(std::function<void(uint64_t first, std::span<int64_t> numbers)> fill);
// A function of another column of whole numbers.
Source renumbered(Source source, std::function<int64_t(int64_t)> change);

// Each particle's place in the file, where the parts are counted in this order of families.
std::vector<Source> places_in_order(const SnapshotInfo& snapshot, std::span<const Family> order = {});
// The snapshot's ids, or else those places.
std::vector<Source> ids_or_places(const AssembledSnapshot& snapshot);

struct RowRun {
  size_t part = 0;
  uint64_t first = 0;
  size_t count = 0;
};
std::vector<RowRun> spread_runs(const SnapshotInfo& snapshot);

// Of several ways to label the particles, the one that puts the members among these rows nearest to their haloes.
// Nothing if even there most lie more than `reach` radii away. The first is taken if the rows have no members.
std::optional<size_t> best_placed(std::span<const Labels> ways, const Snapshot& snapshot, const HaloTable& halos,
                                  std::span<const RowRun> runs, double reach);
Error misplaced_members(const std::string& path, const SnapshotInfo& snapshot);

}  // namespace hubble::io::halos
