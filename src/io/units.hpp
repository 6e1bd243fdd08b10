// What a file's numbers mean.
#pragma once

#include <string>

namespace hubble {

// Powers of the file's units.
struct Dimension {
  int length = 0;
  int mass = 0;
  int velocity = 0;
  int time = 0;
  std::string fixed_unit;  // Such as "K": the values are in this unit whatever the file's units are.
};

struct Units {
  double length_kpc = 0;    // One file unit, before the factors of a and h; 0 where it is unknown.
  double mass_msun = 0;     // Likewise.
  double velocity_kms = 0;  // Likewise.
  bool cosmological = false;
  double expansion = 1;
  std::string source;  // Where these came from, for --info.
};

}  // namespace hubble
