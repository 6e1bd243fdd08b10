// What an atlas holds, and where in its file. All its data sets are contiguous, so that any thread of any rank can read
// and write them at these offsets, without the HDF5 library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/records.hpp"
#include "io/snapshot.hpp"

namespace hubble::io::atlas {

inline constexpr int version = 1;
inline constexpr uint32_t most_points_a_block = 65536;
inline constexpr uint32_t most_children = 256;
inline constexpr int most_groups = 32;

// The particles of an overview are merged ones, so nothing that is made from it is exact.
inline constexpr std::string_view format_of_overview = "hdf5-overview";
inline bool is_overview(const SnapshotInfo& info) { return info.format == format_of_overview; }

// A data set with a row of `width` numbers for each particle or merged point.
struct Array {
  std::string name;
  Scalar type = Scalar::f32;
  size_t width = 1;
  std::optional<double> constant;  // It then takes no room: this is its fill value.
  uint64_t offset = 0;
  uint64_t checksums_offset = 0;  // See checksums.hpp.

  bool is_floating() const { return type == Scalar::f32 || type == Scalar::f64; }
  size_t row_bytes() const { return constant ? 0 : width * size_of(type); }
};

// Where a quantity is stored. Several may share a place, as `density` and `Density` do.
struct Column {
  Quantity quantity;
  std::string array;
  size_t component = 0;
  double factor = 1;      // The quantity over the stored number. It is a power of two.
  bool is_finite = true;  // All its values are.
};

namespace names {
inline constexpr const char* positions = "Coordinates";
inline constexpr const char* masses = "Masses";
inline constexpr const char* supports = "SmoothingLength";  // As in Gadget, this is 2h.
inline constexpr const char* densities = "Density";
inline constexpr const char* ids = "ParticleIDs";
inline constexpr const char* velocities = "Velocities";
inline constexpr const char* spreads = "MergedSpread";  // The standard deviation of the members' positions on one axis.
}  // namespace names

// The groups of the file that belong to /PartTypeN.
std::string particles_path(int group);
std::string levels_path(int group);
std::string merged_path(int group);
std::string densest_path(int group);
// The data set with the checksums of another.
std::string checksums_path(std::string_view dataset);

const Array* find_array(const std::vector<Array>& arrays, std::string_view name);

// The particles of one family and one of Gadget's types.
struct PartLayout {
  int group = 0;  // They are in /PartTypeN.
  int type = 0;   // It differs from the group only where the source has two families in one type.
  Family family = Family::dark;
  bool double_positions = false;
  uint64_t count = 0;
  double lightest = 0;  // The least mass above 0, or infinity.
  double heaviest = 0;
  uint64_t first_id = 0;  // Where ids are places in the source: that of the first particle of its part there.
  std::vector<Column> columns;
  std::vector<Array> arrays;

  uint64_t merged_rows = 0;
  std::vector<Array> merged;  // The floating-point arrays again, and the spreads.
  std::vector<Array> densest;
  uint64_t block_rows = 0;  // The last is the root.
  uint64_t blocks_offset = 0;
};

struct Layout {
  SnapshotInfo info;          // Without its parts.
  bool has_own_ids = false;   // Otherwise the ids are the particles' places in the source.
  uint64_t source_count = 0;  // The real particles. An overview has fewer rows.
  std::vector<PartLayout> parts;
  std::vector<std::string> halos;  // How those that it stores were come by, a setting a line. It is empty for none.
};

}  // namespace hubble::io::atlas
