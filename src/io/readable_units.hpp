// Units as an astronomer would choose them, for labels, scale bars and the status bar. Saved maps, result lines and CSV
// files keep the fixed units of conversion(), on which scripts rely.
#pragma once

#include <string>

#include "io/units.hpp"

namespace hubble {

// A unit in which `typical` reads well, with no number before it: "au", "cMpc/h", "M☉/pc²" or "Myr". The factor turns
// values in the file's units into that unit, also in UnitSystem::file, which keeps comoving lengths and their /h.
//
// A density alone does not tell a galaxy's centre (M☉/kpc²) from a protostellar disc (g/cm²), so the size of what is
// shown decides. That is `extent`, such as the view's width, or else the file's unit of length. Both `typical` and
// `extent` are in the file's units.
//
// What cannot be converted keeps its numbers. Its label is then empty in UnitSystem::file, and else says so. There is
// no FITS label, since saved maps do not use these units.
Conversion readable_unit(const Units& units, const Dimension& dimension, UnitSystem system, double typical,
                         double extent = 0);

// A value in the file's units, to three digits in its readable unit: "8.08×10⁵ M☉/kpc²".
std::string readable_value(const Units& units, const Dimension& dimension, UnitSystem system, double value,
                           double extent = 0);

// Warns of the guesses on which the name of a unit rests, for whatever shows that name. In UnitSystem::file the numbers
// rest on none, so conversion() is silent there.
void warn_of_guessed_unit(const Units& units, const Dimension& dimension);

// What follows a result line whose unit is hard to read: " (9 Gyr)" after "9.2 × 0.978 Gyr", or " (10⁴² erg/s)" after a
// value in M☉ (km/s)³/kpc. For other lines it is empty. It warns if the line's unit is a guess.
std::string readable_suffix(const Units& units, const Dimension& dimension, UnitSystem system, double value,
                            double extent = 0);

}  // namespace hubble
