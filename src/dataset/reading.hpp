// From a reader to groups. Nothing here is collective.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "dataset/group.hpp"
#include "dataset/quantities.hpp"
#include "io/halos/stored_group.hpp"
#include "io/snapshot.hpp"

namespace hubble {

struct LoadOptions {
  std::optional<Sphere> region;  // Only the particles inside, by the nearest periodic image.
  Vec3 region_period{0};
  double fraction = 1;  // Below 1, an even sample of the file with its masses scaled up: for a first picture.
  std::optional<StoredGroup> group;  // Only the rows of this halo, in a snapshot that is stored in group order.

  bool is_partial() const { return region || group; }
  bool operator==(const LoadOptions&) const = default;
};

// Finds a share's particles that are of this family, in the region and in the group.
Origin find_particles(const Snapshot& snapshot, size_t part, const Share& share, Family family,
                      const LoadOptions& options, Progress* progress = nullptr);

size_t count_of(const Origin& origin);

// Quantities of the kept particles, in the file's order. Values that are not finite become NaN.
struct FileColumns {
  std::vector<std::string> names;
  std::vector<ScaledFloats> values;
  std::vector<uint64_t> not_finite;  // How many in each.
};
FileColumns read_columns(const Snapshot& snapshot, const Origin& origin, std::vector<std::string> names,
                         Progress* progress = nullptr);

// x, y, z, mass, the residuals of double positions, and then the other quantities.
std::vector<std::string> first_columns(const Part& part, std::span<const std::string> quantities);

// Removes the particles whose position or mass is not finite, from first_columns(). Returns how many they were.
uint64_t drop_unusable(Origin& origin, FileColumns& columns);

// A stored quantity of the kept particles in the file's order, with all its digits. T is double, or int64_t for whole
// numbers, of which an unsigned one keeps its bits.
template <class T>
Buffer<T> read_in_full(const Snapshot& snapshot, const Origin& origin, std::string_view name,
                       Progress* progress = nullptr);
// The same by slot, for a group that was loaded or streamed.
Buffer<double> read_in_full(const Snapshot& snapshot, const Group& group, std::string_view name);

// The kept particles' ids in the file's order: the file's own, or else their indices in the whole file.
Buffer<int64_t> read_ids(const Snapshot& snapshot, const Origin& origin, Progress* progress = nullptr);

// Warns of particles that are left out because of a value that is not finite.
void report_not_finite(const SnapshotInfo& info, uint64_t count, std::string_view quantity);

}  // namespace hubble
