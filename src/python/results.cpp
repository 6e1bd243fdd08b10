#include "python/results.hpp"

#include <nanobind/ndarray.h>

#include <memory>
#include <utility>
#include <vector>

#include "python/text.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

template <class T>
nb::object array_of(std::vector<T> values) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(held.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& owned = *held.release();
  return nb::cast(nb::ndarray<nb::numpy, T>(owned.data(), {owned.size()}, owner));
}

}  // namespace

nb::dict to_python(Map map) {
  const Extent& extent = map.extent;
  nb::dict result;
  result["values"] = array_of(std::move(map.values)).attr("reshape")(map.size.height, map.size.width);
  result["name"] = text_of(map.name);
  result["unit"] = text_of(map.unit);
  result["extent"] = nb::make_tuple(extent.left, extent.right, extent.bottom, extent.top);
  result["length_unit"] = text_of(extent.unit);
  return result;
}

}  // namespace hubble::python
