#pragma once

#include <string>
#include <vector>

#include "analysis/sphere.hpp"
#include "io/units.hpp"
#include "viewer/plot.hpp"

namespace hubble::measure {

// A radial profile, for people to read.
struct Profile {
  std::vector<Shell> shells;  // In the file's units.
  Units units;
  UnitSystem system = UnitSystem::file;

  std::string csv() const;  // A line of names, then a comment line of units, then a line a shell.
  Plot plot() const;        // The density, in all and by family.
};

}  // namespace hubble::measure
