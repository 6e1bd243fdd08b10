#pragma once

#include "io/atlas/layout.hpp"
#include "io/hdf5/attributes.hpp"

namespace hubble::io::hdf5 {

// Writes what other programs need to read an atlas as a snapshot of Gadget's: the header, the units, and the unit of
// each data set. Hubble itself reads none of these.
void write_gadget_attributes(const Writable& file, const atlas::Layout& layout);

}  // namespace hubble::io::hdf5
