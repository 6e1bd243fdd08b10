// Particles that Python holds. hubble/_arrays.py has brought each column to a type that the library reads.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "python/bindings.hpp"
#include "python/dataset.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

using Array = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;
using Column = std::tuple<std::string, Array, std::string>;  // Its name, its values and its unit.
using Families = std::vector<std::pair<std::string, std::vector<Column>>>;

template <class... Types>
bool point_at(const Array& array, ArrayView& view) {
  return ((array.dtype() == nb::dtype<Types>() && (view.first = static_cast<const Types*>(array.data()), true)) || ...);
}

ArrayView view_of(const Column& column) {
  const auto& [name, array, unit] = column;
  ArrayView view{.name = name, .stride = array.stride(0) * static_cast<ptrdiff_t>(array.itemsize()), .unit = unit};
  if (!point_at<float, double, int32_t, int64_t, uint64_t>(array, view)) {
    throw usage_error("{} has a type that Hubble does not read; give floats or integers of 32 or 64 bits", name);
  }
  return view;
}

ParticleArrays particles_of(const std::string& family, const std::vector<Column>& columns) {
  ParticleArrays particles{family, columns.empty() ? 0 : std::get<Array>(columns.front()).size()};
  for (const Column& column : columns) {
    HUBBLE_CHECK(std::get<Array>(column).size() == particles.count, "the length of {}", std::get<0>(column));
    particles.columns.push_back(view_of(column));
  }
  return particles;
}

PythonDataset from_arrays(const std::shared_ptr<PythonContext>& context, const Families& families,
                          const ArrayHeader& header) {
  std::vector<ParticleArrays> particles;
  for (const auto& [family, columns] : families) particles.push_back(particles_of(family, columns));
  const nb::capsule borrowed(new Families(families), [](void* held) noexcept { delete static_cast<Families*>(held); });
  return {context, borrowed,
          context->call([&] { return Dataset::from_arrays(context->library(), particles, header); })};
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::class_<ArrayHeader>(module, "ArrayHeader")
      .def(nb::init<>())
      .def_rw("time", &ArrayHeader::time)
      .def_rw("period", &ArrayHeader::period)
      .def_rw("box_center", &ArrayHeader::box_center)
      .def_rw("length_kpc", &ArrayHeader::length_kpc)
      .def_rw("mass_msun", &ArrayHeader::mass_msun)
      .def_rw("velocity_kms", &ArrayHeader::velocity_kms);
  module.def("from_arrays", from_arrays);
}

}  // namespace hubble::python
