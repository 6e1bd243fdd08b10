// Units that are named in text, as people, FITS, astropy and yt spell them: "Msun/yr/kpc^2", "cm^-2", "Mpc/h",
// "keV cm^2", "1e+10 solMass kpc-2" or "g/cm**3". A slash divides by the one term or bracket that follows it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/unit_spelling.hpp"
#include "io/units.hpp"

namespace hubble {

// What a unit measures. Units of one kind can be converted into each other. Magnetic fields are Gaussian.
struct UnitKind {
  double length = 0;
  double mass = 0;
  double time = 0;
  double temperature = 0;

  bool operator==(const UnitKind& other) const;  // It allows for the rounding of powers such as 1/3.
};

struct NamedUnit {
  UnitKind kind;
  // In kpc, solar masses, seconds and kelvin, before the factors of a and h. A double would overflow at cm^-15.
  long double size = 1;
  double number = 1;                  // The number in front, which `size` includes.
  std::vector<io::UnitPower> powers;  // The symbols, without little h.
  double little_h = 0;                // The power of h.
  double comoving = 0;                // The power of a, from "ckpc", yt's "kpccm" or the word "comoving".
  bool says_physical = false;         // As "pkpc" does.
  double unmarked_parsecs = 0;        // The power of the pc, kpc, Mpc and Gpc that say neither.
};

// An empty text is the unit of a plain number. The first gives nothing for what is no unit, and the second throws a
// usage error with a hint.
std::optional<NamedUnit> find_unit(std::string_view text);
NamedUnit parse_unit(std::string_view text);
// Symbols are taken in any letter case, so "mpc" is Mpc, where the standards mean a milliparsec. parse_unit() warns of
// that by itself. `source` begins the message.
void warn_of_doubtful_prefix(std::string_view text, std::string_view source);

// How many characters at the start of the text are a unit, as it may follow a number in an expression: with no spaces,
// and with ^ before each power. That is 4 for "km/s*mass", and 0 if there is none.
size_t unit_suffix_length(std::string_view text);

// How many of `to` make one `from`. It is a usage error if their kinds differ, or if it takes a or h.
double unit_ratio(const NamedUnit& from, const NamedUnit& to);

// The unit's physical size in the terms of NamedUnit::size, at the snapshot's time. Unmarked parsecs are comoving in
// UnitSystem::comoving, and other unmarked lengths never are. It is a usage error if it takes an h that is not known.
long double physical_size(const NamedUnit& unit, const Units& units, UnitSystem system);

// The kind of a dimension, or nothing if some of it is unknown.
std::optional<UnitKind> kind_of(const Dimension& dimension);
// The physical size of one stored unit of a dimension that has a kind. It is a usage error if the file's units are
// unknown.
long double physical_size(const Dimension& dimension, const Units& units);

// The dimension of values that are stored in a named unit, whatever the file's units are.
Dimension fixed_dimension(const NamedUnit& unit, const Units& units = {}, UnitSystem system = UnitSystem::physical);
// The file's own unit of a kind. Lengths over times are velocities, as far as they go.
Dimension file_dimension(const UnitKind& kind);

// From the file's units to a named one. It is a usage error if the dimension is unknown or of another kind.
Conversion conversion(const Units& units, const Dimension& dimension, const NamedUnit& to, UnitSystem system);

// The power of a that turns values in the unit into physical ones.
double comoving_power(const NamedUnit& unit, const Units& units, UnitSystem system);

// The unit of the values shown, as astropy reads it, or empty if it is unknown. One of the file's is spelled as a
// multiple of the physical one: "1e+10 solMass".
std::string unit_name(const Units& units, const Dimension& dimension, UnitSystem system);

// For messages: "a velocity", "a plain number" or "a value in g/cm/s²".
std::string describe(const UnitKind& kind);
// A unit of that kind, as it may be typed after a number: "km/s" or "g/cm/s^2".
std::string example_of(const UnitKind& kind);

}  // namespace hubble
