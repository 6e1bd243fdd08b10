#pragma once

namespace hubble {

// A Friedmann model of matter, curvature and a cosmological constant. Times are in the file's unit.
struct Cosmology {
  double hubble0 = 0;  // 0 where it is unknown.
  double omega_matter = 0;
  double omega_lambda = 0;

  bool known() const { return hubble0 > 0 && omega_matter > 0; }
  double hubble_at(double expansion) const;
  double time_at(double expansion) const;  // Since the Big Bang.
};

}  // namespace hubble
