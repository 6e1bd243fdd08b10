#pragma once

#include "io/assembly.hpp"
#include "io/gadget/run_facts.hpp"

namespace hubble::io::gadget {

// Whether the header fits both the last output of a cosmological run and an isolated run in a box at t = 1.
bool may_be_today_or_isolated(const Run& run);

// Decides whether the run is cosmological, and sets the snapshot's time and expansion factor.
void set_epoch(Assembly& assembly, const Run& run);

// Sets the cosmology of a cosmological run, once its units are known.
void set_cosmology(Assembly& assembly, const Run& run);

}  // namespace hubble::io::gadget
