#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hubble/export.hpp"

namespace hubble {

// A number, the three of a vector, or one for each shell of a profile.
struct Measurement {
  std::string name;
  std::vector<double> values;
  std::string unit;  // Spelled as in FITS, such as "solMass kpc-3". It is empty for a count, or where it is unknown.

  double value() const { return values.at(0); }
};

// They have the names and the order of the lines of the command `measure`, or of the columns of `profile`.
struct HUBBLE_API Measurements {
  std::vector<Measurement> all;

  const Measurement* find(std::string_view name) const;        // Null if there is none, as for an absent family.
  const Measurement& operator[](std::string_view name) const;  // Throws an Error that lists the names.
};

// One quantity of many particles.
struct ParticleValues {
  std::vector<double> values;  // It is empty for the quantity `id`, which has `ids` in its place.
  std::vector<int64_t> ids;
  bool ids_are_unsigned = false;  // The negative ones then stand for those from 2^63 on.
  std::string unit;
};

}  // namespace hubble
