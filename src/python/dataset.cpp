#include "python/dataset.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/bindings.hpp"
#include "python/results.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

PythonDataset open(const std::shared_ptr<PythonContext>& context, const std::vector<nb::bytes>& paths,
                   const PythonKeywords& given) {
  std::vector<std::string> files;
  files.reserve(paths.size());
  for (const nb::bytes& path : paths) files.push_back(string_of(path));
  const Keywords keywords = keywords_of(given);
  return {context, nb::none(), context->call([&] { return Dataset::open(context->library(), files, keywords); })};
}

PythonDataset view(const PythonDataset& self, const PythonKeywords& given) {
  const Keywords keywords = keywords_of(given);
  return self.with(self.context->call([&] { return self.dataset.view(keywords); }));
}

}  // namespace

Keywords keywords_of(const PythonKeywords& keywords) {
  Keywords converted;
  for (const auto& [name, value] : keywords) converted.emplace_back(name, string_of(value));
  return converted;
}

void bind_dataset(nb::module_& module) {
  module.def("open", open);
  nb::class_<PythonDataset>(module, "Dataset").def("view", view).def("map", [](const PythonDataset& self) {
    return to_python(self.context->call([&] { return self.dataset.map(); }));
  });
}

}  // namespace hubble::python
