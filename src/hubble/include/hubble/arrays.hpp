// Particles that the caller already holds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hubble/numbers.hpp"

namespace hubble {

// One number for each of this rank's particles. It borrows them, and Hubble never writes to them.
struct ArrayView {
  // Hubble knows x, y, z, mass, vx, vy, vz, h (the kernel ends at 2h), density, temperature (in K) and id. Any other
  // name becomes a quantity too.
  std::string name;
  std::variant<const float*, const double*, const int32_t*, const int64_t*, const uint64_t*, Numbers> first;
  std::optional<ptrdiff_t> stride = {};  // The bytes from one particle's value to the next. Without it they are packed.
  // A physical unit, such as "erg s-1", "1e10 Msun" or "1" for a plain number. The quantities that Hubble knows are
  // converted from it to the header's units, and without it are taken to be in those.
  std::string unit = {};
  double factor = 1;                       // The numbers are multiplied by this as they are read. Ids are not.
  std::shared_ptr<const void> owner = {};  // Optional. Hubble keeps it for as long as it may read the numbers.
  // With this, the numbers are asked for when they are first needed, and its result gives `first`, `stride`, `factor`
  // and `owner`, and may name the unit that they are in. Hubble calls one such function at a time, on any thread, and
  // again only if it threw.
  std::function<ArrayView()> fetch = {};
};

// This rank's particles of one family. They need x, y and z, and without masses each weighs 1.
struct ParticleArrays {
  std::string family;  // "gas", "dark", "star" or "bh".
  uint64_t count = 0;  // It may be 0.
  std::vector<ArrayView> columns;
};

// What a snapshot's header would say. It must be the same on every rank.
struct ArrayHeader {
  double time = 0;
  std::array<double, 3> period{};      // The sides of the periodic box; 0 where an axis is open.
  std::array<double, 3> box_center{};  // Its middle.
  double length_kpc = 0;               // One unit of the arrays, or 0 if it is not known. So are the next two.
  double mass_msun = 0;
  double velocity_kms = 0;
  // With a redshift the run is cosmological: the unit of length is then comoving, the velocities are peculiar, and the
  // time is the expansion factor. The units above have any factors of h applied.
  std::optional<double> redshift = {};
  double little_h = 0;  // These three are 0 where they are unknown.
  double omega_matter = 0;
  double omega_lambda = 0;
};

}  // namespace hubble
