#pragma once

#include <nanobind/nanobind.h>

#include "hubble/portable_map.hpp"

namespace hubble::python {

// The arguments of hubble.Map, as plain Python values.
nanobind::dict to_python(PortableMap portable);

}  // namespace hubble::python
