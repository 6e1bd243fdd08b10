// The one interface behind which every format is read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/family.hpp"
#include "core/geometry.hpp"
#include "io/units.hpp"

namespace hubble {

// A per-particle number that a reader can serve. Every part has x, y, z and mass. Readers translate these names, and
// serve each only where the file really has it:
//   vx vy vz  id  density  h (support 2h; never a softening)  softening  temperature (K)  metals  potential  tform  age
// Other arrays keep the file's name; a vector's components are NAME_x, NAME_y and NAME_z, or NAME_0, NAME_1 and so on.
struct Quantity {
  std::string name;
  Dimension dimension;
};

// A run of particles of one type, in the file's order. A snapshot in several files has one part a type.
struct Part {
  Family family = Family::dark;
  int type = -1;  // Gadget's type, or -1.
  uint64_t count = 0;
  bool double_positions = false;
  std::optional<Family> family_if_negative_tform;  // TIPSY keeps black holes among its stars.
  std::vector<Quantity> quantities;

  const Quantity* find(std::string_view name) const {
    for (const Quantity& quantity : quantities) {
      if (quantity.name == name) return &quantity;
    }
    return nullptr;
  }
  bool has(std::string_view name) const { return find(name) != nullptr; }
};

// What the run says of its gas, or else the usual values.
struct Gas {
  double adiabatic_index = 5.0 / 3;
  double hydrogen_fraction = 0.76;  // By mass.
  std::string energy;               // The quantity that is the internal energy per mass, if there is one.
  std::string electrons;            // Likewise for the free electrons per hydrogen atom.
};

struct SnapshotInfo {
  std::string path;                // As the user gave it, for messages.
  std::vector<std::string> files;  // Every file that is read, side arrays too.
  std::string format;              // "tipsy-standard", "gadget-2", "hdf5" and so on.
  double time = 0;                 // The header's: the expansion factor in most cosmological runs.
  int frames = 1;                  // Snapshots that follow one another in the file.
  bool density_file = false;       // A .pot, or densities from a side file: the default mode is then max.
  Vec3 period{0};                  // What the file or its .param claims; 0 where an axis is open.
  Vec3 box_center{0};              // The middle of that box.
  Units units;
  Gas gas;
  std::vector<Part> parts;
  std::vector<std::string> notes;  // Choices and assumptions, for --info.

  uint64_t count() const {
    uint64_t total = 0;
    for (const Part& part : parts) total += part.count;
    return total;
  }
};

// Where one quantity is to go, converted to the pointer's type. Values are in the file's units. A float is
// narrowed() as core/narrow.hpp says, so that it shows where a double is needed.
struct Destination {
  std::string_view quantity;
  std::variant<float*, double*, int64_t*> values;
};

class Snapshot {
 public:
  virtual ~Snapshot() = default;
  virtual const SnapshotInfo& info() const = 0;

  // Reads particles [first, first + count) of a part. Many threads call it at once, on ranges of some thousands to
  // 65,536 particles, in roughly rising order. Asking for several quantities at once reads a record once.
  virtual void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const = 0;

  // Whether the quantity is stored in floats, or is made of such alone. Reading it as a double then tells no more.
  virtual bool is_single(size_t /*part*/, std::string_view /*quantity*/) const { return false; }

  // Where each rank holds its own particles and can read no others: the index in the part at which each rank's run
  // begins, and then the part's count. It is empty where any rank can read any particle, as from a file.
  virtual std::span<const uint64_t> own_runs(size_t /*part*/) const { return {}; }
};

}  // namespace hubble
