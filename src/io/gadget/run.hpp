// What the types and arrays of a snapshot of Gadget's kind mean.
#pragma once

#include "io/assembly.hpp"
#include "io/gadget/run_facts.hpp"
#include "io/param.hpp"

namespace hubble::io::gadget {

// Takes a parameter file's units, and whatever of the cosmology the snapshot lacks.
void take_params(Run& run, const Params& params);

// Sets the time, box and units, gives each type its family, and adds Hubble's names for the file's arrays.
void interpret(Assembly& assembly, const Run& stated, const OpenOptions& options);

}  // namespace hubble::io::gadget
