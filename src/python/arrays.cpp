// Particles that Python holds. hubble/_numbers.py says where their numbers lie, and keeps their owners.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "hubble/fof_labels.hpp"
#include "python/bindings.hpp"
#include "python/dataset.hpp"
#include "python/numpy.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

// Its name, its unit, and where its numbers are or a function that tells.
using Column = std::tuple<std::string, std::string, nb::object>;
using Set = std::tuple<std::string, uint64_t, std::vector<Column>>;  // Its family, its count and its columns.

// As NumPy's array interface names them, in the order of NumberType. NumPy has no bfloat16.
constexpr std::array type_names{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "B2", "f4", "f8"};

void point_at(nb::handle place, ArrayView& view) {
  const auto [address, type, is_swapped, gpu, stride, factor, unit] =
      nb::cast<std::tuple<uintptr_t, std::string, bool, std::optional<int>, ptrdiff_t, double, std::string>>(place);
  const auto* found = std::ranges::find(type_names, type);
  HUBBLE_CHECK(found != type_names.end(), "the type {}", type);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has addresses only as integers.
  const auto* first = reinterpret_cast<const void*>(address);
  view.first = Numbers{first, static_cast<NumberType>(found - type_names.begin()), is_swapped, gpu};
  view.stride = stride;
  view.factor = factor;
  view.unit = unit;
}

// It may run on any of Hubble's threads, which hold no GIL. The dataset keeps the function alive.
ArrayView fetch(const std::string& name, nb::handle function) {
  const nb::gil_scoped_acquire gil;
  try {
    ArrayView view;
    point_at(function(), view);
    return view;
  } catch (const nb::python_error& error) {
    const bool is_usage = error.matches(PyExc_ValueError) || error.matches(PyExc_TypeError);
    throw Error(is_usage ? Fault::usage : Fault::data,
                fmt::format("'{}' cannot be fetched: {}", name, nb::repr(error.value()).c_str()));
  }
}

ArrayView view_of(const Column& column) {
  const auto& [name, unit, place] = column;
  ArrayView view{.name = name, .unit = unit};
  if (PyCallable_Check(place.ptr()) != 0) {
    view.fetch = [own = name, function = nb::handle(place)] { return fetch(own, function); };
  } else {
    point_at(place, view);
  }
  return view;
}

ParticleArrays arrays_of(const Set& set) {
  const auto& [family, count, columns] = set;
  ParticleArrays particles{family, count};
  for (const Column& column : columns) particles.columns.push_back(view_of(column));
  return particles;
}

nb::object link_friends(const std::shared_ptr<PythonContext>& context, const ArrayHeader& header, const Set& set,
                        double link, uint64_t least_members, const std::string& backend, int threads) {
  const ParticleArrays particles = arrays_of(set);
  return array_of(context->call(
      [&] { return fof_labels(context->library(), particles, link, header, {least_members, backend}, threads); }));
}

PythonDataset from_arrays(const std::shared_ptr<PythonContext>& context, const std::vector<Set>& sets,
                          const ArrayHeader& header, nb::object owners) {
  std::vector<ParticleArrays> particles;
  std::ranges::transform(sets, std::back_inserter(particles), arrays_of);
  return {context, std::move(owners),
          context->call([&] { return Dataset::from_arrays(context->library(), particles, header); })};
}

// The members of _numbers.Numbers for a DLPack array, on any device.
nb::tuple import_dlpack(const nb::ndarray<nb::ro>& array) {
  constexpr std::string_view kinds = "iuf?Bcu";  // By DLPack's codes. A bool is a uint8.
  const nb::dlpack::dtype type = array.dtype();
  const bool is_on_gpu =
      array.device_type() == nb::device::cuda::value || array.device_type() == nb::device::cuda_managed::value;
  if (!is_on_gpu && array.device_type() != nb::device::cpu::value &&
      array.device_type() != nb::device::cuda_host::value)
    throw usage_error("an array is on a device that Hubble cannot read; move it to the CPU or to a CUDA card");
  std::vector<int64_t> shape, strides;
  for (size_t axis = 0; axis < array.ndim(); ++axis) {
    shape.push_back(static_cast<int64_t>(array.shape(axis)));
    strides.push_back(array.stride(axis) * static_cast<int64_t>(array.itemsize()));
  }
  const nb::capsule owner(new nb::ndarray<nb::ro>(array),
                          [](void* held) noexcept { delete static_cast<nb::ndarray<nb::ro>*>(held); });
  const char kind = type.code < kinds.size() && type.lanes == 1 ? kinds[type.code] : '?';
  return nb::make_tuple(owner, reinterpret_cast<uintptr_t>(array.data()), fmt::format("{}{}", kind, type.bits / 8),
                        false, is_on_gpu ? std::optional(array.device_id()) : std::nullopt, nb::tuple(nb::cast(shape)),
                        nb::tuple(nb::cast(strides)));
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
      .def_rw("velocity_kms", &ArrayHeader::velocity_kms)
      .def_rw("redshift", &ArrayHeader::redshift, nb::for_setter(nb::arg().none()))
      .def_rw("little_h", &ArrayHeader::little_h)
      .def_rw("omega_matter", &ArrayHeader::omega_matter)
      .def_rw("omega_lambda", &ArrayHeader::omega_lambda);
  module.attr("number_types") = type_names;
  module.def("from_arrays", from_arrays);
  module.def("fof", link_friends);
  module.def("import_dlpack", import_dlpack);
}

}  // namespace hubble::python
