#pragma once

#include "io/units.hpp"

namespace hubble::test {

// The usual units of a Gadget run, at z = 3.
inline const Units gadget{.length_kpc = 1,
                          .mass_msun = 1e10,
                          .velocity_kms = 1,
                          .cosmological = true,
                          .expansion = 0.25,
                          .little_h = 0.7,
                          .per_h = true,
                          .velocity_power = 0.5};

}  // namespace hubble::test
