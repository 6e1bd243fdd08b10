#pragma once

#include "io/assembly.hpp"
#include "io/gadget/run_facts.hpp"

namespace hubble::io::gadget {

// What the file's numbers mean before an option replaces a unit that it states.
struct UnitBasis {
  Units file;     // Those of its positions, masses and velocities, to which every Dimension refers.
  Units header;   // Those of an array that says nothing about itself. They are mostly the same.
  CodeUnits cgs;  // The header's, before any factor of a or h.
};

// Sets the snapshot's units, box and cosmology, after set_epoch(). Each of the three units is the first of: what the
// options give, what the positions, masses or velocities say about themselves, the header's, that of a parameter file
// nearby, and a guess.
UnitBasis set_units(Assembly& assembly, const Run& run, const OpenOptions& options);

// Whether the particles, in the units that they would get, give the box the mean density that its Ωm implies.
bool has_mean_density(Assembly trial, const Run& run, const OpenOptions& options);

}  // namespace hubble::io::gadget
