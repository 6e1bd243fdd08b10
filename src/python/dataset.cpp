#include "python/dataset.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "commands/shell_line.hpp"
#include "hubble/dataset_state.hpp"
#include "hubble/halos.hpp"
#include "python/bindings.hpp"
#include "python/maps.hpp"
#include "python/numpy.hpp"
#include "python/text.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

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

nb::dict map(const PythonDataset& self, const PythonKeywords& given) {
  const Keywords keywords = keywords_of(given);
  return to_python(self.context->call([&] { return self.dataset.state().portable_map(keywords); }));
}

nb::list to_python(const std::vector<std::string>& names) {
  nb::list list;
  for (const std::string& name : names) list.append(text_of(name));
  return list;
}

nb::object to_python(const std::string& text) { return text_of(text); }

nb::list to_python(Measurements measurements) {
  nb::list list;
  for (auto& [name, values, unit] : measurements.all)
    list.append(nb::make_tuple(text_of(name), array_of(std::move(values)), text_of(unit)));
  return list;
}

nb::object to_python(ParticleValues listed) {
  if (listed.ids.empty()) return array_of(std::move(listed.values));
  return array_of(std::move(listed.ids)).attr("view")(listed.ids_are_unsigned ? "uint64" : "int64");
}

// These bind the methods that take one text, with or without keywords.
template <auto method>
auto with_text(const PythonDataset& self, const std::string& text) {
  return to_python(self.context->call([&] { return (self.dataset.*method)(text); }));
}

template <auto method>
auto with_keywords(const PythonDataset& self, const std::string& text, const PythonKeywords& given) {
  const Keywords keywords = keywords_of(given);
  return to_python(self.context->call([&] { return (self.dataset.*method)(text, keywords); }));
}

template <auto method>
void writing(const PythonDataset& self, const nb::bytes& name, const PythonKeywords& given) {
  const Keywords keywords = keywords_of(given);
  const std::string path = string_of(name);
  self.context->run([&] { (self.dataset.*method)(path, keywords); });
}

template <auto method>
nb::tuple table_of_halos(const PythonDataset& self, const PythonKeywords& given) {
  const Keywords keywords = keywords_of(given);
  auto [numbers, hosts, columns] = self.context->call([&] { return (self.dataset.*method)(keywords); });
  return nb::make_tuple(array_of(std::move(numbers)), array_of(std::move(hosts)), to_python(std::move(columns)));
}

nb::dict info(const PythonDataset& self) {
  const DatasetInfo info = self.context->call([&] { return self.dataset.info(); });
  nb::dict result;
  result["title"] = text_of(info.title);
  result["particles"] = info.particles;
  result["time"] = info.time;
  result["outputs"] = info.outputs;
  result["families"] = to_python(info.families);
  result["quantities"] = to_python(info.quantities);
  result["redshift"] = info.redshift;
  result["period"] = info.period;
  return result;
}

nb::bytes encode(const PythonDataset& self, const std::string& ending) {
  return bytes_of(self.context->call([&] { return self.dataset.encode(ending); }));
}

nb::bytes command(const PythonDataset& self, const nb::bytes& name) {
  const std::string output = string_of(name);
  return bytes_of(self.context->call([&] { return self.dataset.command(output); }));
}

// On rank 0. It is not collective.
nb::list changes(const PythonDataset& self) {
  nb::list list;
  for (const auto& [option, value] : changed_options(self.dataset.state().session))
    list.append(nb::make_tuple(text_of(option->name), text_of(value)));
  return list;
}

void learn_unit(const PythonDataset& self, size_t set, const std::string& name, const std::string& unit) {
  self.context->run([&] { self.dataset.state().learn_unit(set, name, unit); });
}

}  // namespace

Keywords keywords_of(const PythonKeywords& keywords) {
  Keywords converted;
  for (const auto& [name, value] : keywords) converted.emplace_back(name, string_of(value));
  return converted;
}

void bind_dataset(nb::module_& module) {
  module.def("open", open);
  nb::class_<PythonDataset>(module, "Dataset")
      .def("view", view)
      .def("info", info)
      .def("option", with_text<&Dataset::option>)
      .def("map", map)
      .def("measure", with_keywords<&Dataset::measure>)
      .def("profile", with_keywords<&Dataset::profile>)
      .def("halos", table_of_halos<&Dataset::halos>)
      .def("subhalos", table_of_halos<&Dataset::subhalos>)
      .def("values", with_keywords<&Dataset::values>)
      .def("unit_of", with_text<&Dataset::unit_of>)
      .def("save", writing<&Dataset::save>)
      .def("write", writing<&Dataset::write>)
      .def("encode", encode)
      .def("command", command)
      .def("changes", changes)
      .def("learn_unit", learn_unit);
}

}  // namespace hubble::python
