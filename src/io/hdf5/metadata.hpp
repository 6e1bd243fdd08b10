// Each code's attributes: its header, units, cosmology and kernel.
#pragma once

#include "io/gadget/run.hpp"
#include "io/hdf5/library.hpp"

namespace hubble::io::hdf5 {

gadget::Run read_run(hid_t file, Assembly& assembly);

// What a data set's own attributes say. No dimension, and so no conversion, where they say nothing or too much.
Dimension dimension_of(const Node& dataset, gadget::Code code);

}  // namespace hubble::io::hdf5
