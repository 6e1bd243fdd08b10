// Haloes as plain data, whether Hubble found them or read them from a finder's files.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "core/geometry.hpp"
#include "io/units.hpp"

namespace hubble {

inline constexpr int64_t no_halo = -1;
inline constexpr double not_known = std::numeric_limits<double>::quiet_NaN();

// Every number is in the snapshot's file units, as if a particle had it, and is NaN where it is not known.
struct Halo {
  int64_t number = 0;      // The catalogue's own.
  int64_t host = no_halo;  // The number of the halo that it lies in.
  uint64_t count = 0;      // Of its particles; 0 where that is not known.
  double mass = not_known;
  Vec3 position{not_known};  // In the file's coordinates.
  Vec3 velocity{not_known};
  double r200c = not_known;
  double m200c = not_known;
  double radius = not_known;  // Some other measure of its size, to draw and frame it by where r200c is not known.
  std::array<double, all_families.size()> family_mass{not_known, not_known, not_known, not_known};  // By Family.
  double heavy_share = not_known;  // The share of its mass that the boundary particles of a zoom run have.

  double drawn_radius() const { return r200c > 0 ? r200c : radius; }
};

// One more number for each halo, under the finder's name for it.
struct HaloColumn {
  std::string name;
  Dimension dimension;
  std::vector<double> values;  // One for each row.

  template <class Archive>
  void serialize(Archive& archive) {
    Dimension& d = dimension;
    archive(name, values, d.length, d.mass, d.velocity, d.time, d.fixed_unit, d.expansion_power, d.scale,
            d.plain_velocity, d.is_number);
  }
};

struct HaloTable {
  std::vector<Halo> rows;  // By rising number, which need not start at 0 and may have gaps.
  std::vector<HaloColumn> columns;

  // Null if there is none of that number.
  const Halo* find(int64_t number) const {
    const auto row = std::ranges::lower_bound(rows, number, {}, &Halo::number);
    return row != rows.end() && row->number == number ? &*row : nullptr;
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, columns);
  }
};

struct HaloCatalog {
  HaloTable halos;
  // Subfind numbers its subhaloes apart. AHF and Rockstar number them among the haloes, so they are in both tables.
  HaloTable subhalos;
  std::string format;              // "subfind", "ahf", "rockstar", "grp" or "table" for one that was read.
  std::vector<std::string> files;  // Every file that it is read from.
  std::vector<std::string> notes;  // Choices and assumptions, for --info.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(halos, subhalos, format, files, notes);
  }
};

}  // namespace hubble
