// What a file's numbers mean.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cosmology.hpp"

namespace hubble {

// The unit of a stored number, as powers of the file's units. Dimension{} stands for a unit that is not known.
struct Dimension {
  double length = 0;
  double mass = 0;
  double velocity = 0;
  double time = 0;
  // A further unit that does not depend on the file's, in the FITS standard's spelling: "K" or "solMass yr-1". Two
  // terms are Hubble's own: "?" is a factor of unknown unit, and "cgs" is some unknown power of centimetres, grams and
  // seconds.
  std::string fixed_unit;
  // Physical value = stored value x a^expansion_power, where that does not follow from the powers above.
  std::optional<double> expansion_power;
  // How many of the unit above make one stored unit. It is not 1 for a data set that has a unit of its own.
  double scale = 1;
  // In a product, the velocities whose power of a is the file's, and is therefore not counted in expansion_power.
  double plain_velocity = 0;
  bool is_number = false;  // It is known to have no unit, as a mass fraction has none.

  bool has_powers() const { return length != 0 || mass != 0 || velocity != 0 || time != 0; }
  bool is_known() const;
  bool operator==(const Dimension&) const = default;
};

Dimension operator*(const Dimension& a, const Dimension& b);
Dimension operator/(const Dimension& a, const Dimension& b);
Dimension pow(const Dimension& base, double exponent);

namespace dimensions {
inline const Dimension number{.is_number = true};
inline const Dimension length{.length = 1};
inline const Dimension mass{.mass = 1};
inline const Dimension velocity{.velocity = 1};
inline const Dimension time{.time = 1};
inline const Dimension density{.length = -3, .mass = 1};
inline const Dimension surface_density{.length = -2, .mass = 1};
inline const Dimension potential{.velocity = 2, .expansion_power = -1};
inline const Dimension temperature{.fixed_unit = "K"};
inline const Dimension mass_rate{.fixed_unit = "solMass yr-1"};
}  // namespace dimensions

// Something that a reader had to assume, and the kinds of result that change if it is wrong.
struct Guess {
  std::string text;  // What was assumed, why, and how to say otherwise.
  bool length = false;
  bool mass = false;
  bool velocity = false;
  bool time = false;
  bool temperature = false;
};

struct Units {
  double length_kpc = 0;    // One file unit, before the factors of a and h; 0 where it is unknown.
  double mass_msun = 0;     // Likewise.
  double velocity_kms = 0;  // Likewise.
  bool cosmological = false;
  double expansion = 1;
  std::string source;  // Where these came from, for --info.

  double little_h = 0;        // 0 where it is unknown.
  bool per_h = false;         // Lengths, masses and times are in units of 1/h, as in Gadget.
  double velocity_power = 1;  // Peculiar velocity = stored velocity x a^velocity_power.
  Cosmology cosmology;
  std::vector<Guess> guesses;  // The functions below warn of each when their result depends on it.

  double redshift() const { return 1 / expansion - 1; }
  double h_divisor() const { return per_h ? little_h : 1; }
  double time_gyr() const;  // One file unit, with h applied; 0 where it is unknown.
};

enum class UnitSystem { file, physical, comoving };

// Shown value = value in the file's units x factor.
struct Conversion {
  double factor = 1;
  std::string label;       // For people, in UTF-8: "M☉/kpc²". Empty if the value has no unit, or an unknown one.
  std::string fits_label;  // In the FITS standard's spelling: "solMass kpc-2". Empty unless it is wholly known.
  bool comoving = false;   // Its lengths are comoving. FITS has no spelling for that, so a header must say it apart.
};

// Whether the file's units are known well enough. In UnitSystem::file they always are.
bool can_convert(const Units& units, const Dimension& dimension, UnitSystem system);

// To kpc, M☉, km/s (peculiar) and Gyr, with a and h applied. If that cannot be done, the error says what to supply.
// In UnitSystem::file the factor is 1, and the label spells out the file's unit if it is known: "10¹⁰ M☉/h".
Conversion conversion(const Units& units, const Dimension& dimension, UnitSystem system);

// The factor of conversion() to UnitSystem::physical, for readers: it never warns, and is 0 if the units are unknown.
double physical_factor(const Units& units, const Dimension& dimension);

// "z = 2.60", "t = 1.47 Gyr" or "t = 1.5", for a snapshot's `time` or one between two snapshots.
std::string time_label(const Units& units, double time, UnitSystem system);

// A length as typed: "0.5", "50kpc", "2 Mpc/h", "100ckpc" (comoving) or "30pkpc" (physical).
struct Length {
  double value = 0;
  double unit_kpc = 0;  // 0 for a bare number, which is in the file's units.
  bool per_h = false;
  std::optional<bool> comoving;  // Unless typed, it is comoving in UnitSystem::comoving alone.
};
Length parse_length(std::string_view text);  // Throws a usage error that lists the known units.
double in_file_units(const Length& length, const Units& units, UnitSystem system);

// A mass as typed: "2.3e5", "1e10Msun/h" or "1.989e43g". A bare number is in solar masses.
struct Mass {
  double msun = 0;
  bool per_h = false;
};
Mass parse_mass(std::string_view text);

}  // namespace hubble
