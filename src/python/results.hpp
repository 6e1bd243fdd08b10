// The library's results as dicts and NumPy arrays, which take over their memory.
#pragma once

#include <nanobind/nanobind.h>

#include "hubble/map.hpp"

namespace hubble::python {

nanobind::dict to_python(Map map);

}  // namespace hubble::python
