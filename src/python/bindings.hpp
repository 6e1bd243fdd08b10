// The parts of the extension hubble._core. Each has a file of its own, and module.cpp calls them in turn.
#pragma once

#include <nanobind/nanobind.h>

namespace hubble::python {

void bind_context(nanobind::module_& module);
void bind_dataset(nanobind::module_& module);
void bind_tables(nanobind::module_& module);
void bind_maps(nanobind::module_& module);
void bind_arrays(nanobind::module_& module);
void bind_viewer(nanobind::module_& module);
void bind_program(nanobind::module_& module);

}  // namespace hubble::python
