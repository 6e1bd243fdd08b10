// A map's values as people read them. The map itself keeps the fixed units on which scripts rely.
#pragma once

#include <optional>
#include <string>

#include "io/units.hpp"

namespace hubble {

struct Legend;
struct Scene;

// The values that its methods take are the map's, in the units shown.
struct Wording {
  Units units;
  Dimension dimension;
  UnitSystem system = UnitSystem::file;
  double shown_factor = 1;                // From the file's units to those of the map.
  double extent = 0;                      // The size of what is shown, in the file's units. See readable_unit().
  std::optional<std::string> named_unit;  // The label of a unit that the user chose, which is then the only one.

  Conversion unit_for(double typical) const;  // Its factor turns the map's values into that unit.
  std::string text_of(double value) const;    // "8.08×10⁵ M☉/kpc²".
  std::string suffix_of(double value) const;  // For a result line: the same in brackets, where the line needs it.
};

// How the values of a layer with this legend are put into words.
Wording wording_of(const Legend& legend, const Scene& scene);

}  // namespace hubble
