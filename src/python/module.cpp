// The extension is a plain mirror of the library. What makes it feel like Python is in hubble/.
#include <exception>
#include <string>

#include "dataset/stars.hpp"
#include "hubble/error.hpp"
#include "jobs/version.hpp"
#include "python/bindings.hpp"
#include "python/text.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object exception = nb::module_::import_("hubble._errors")
                                     .attr("exception_of")(text_of(error.what()), error.fault() == Fault::usage);
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

}  // namespace
}  // namespace hubble::python

NB_MODULE(_core, module) {
  using namespace hubble::python;
  nb::set_leak_warnings(false);  // Objects that outlive the interpreter are the caller's affair.
  nb::register_exception_translator(translate_error);
  module.attr("version") = text_of(hubble::version());
  module.attr("initial_masses") = text_of(hubble::initial_masses);
  bind_context(module);
  bind_dataset(module);
  bind_tables(module);
  bind_maps(module);
  bind_arrays(module);
  bind_viewer(module);
  bind_program(module);
}
