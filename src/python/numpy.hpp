#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <utility>
#include <vector>

namespace hubble::python {

// A NumPy array that takes over the vector's memory.
template <class T>
nanobind::object array_of(std::vector<T> values) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  const nanobind::capsule owner(held.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& owned = *held.release();
  return nanobind::cast(nanobind::ndarray<nanobind::numpy, T>(owned.data(), {owned.size()}, owner));
}

}  // namespace hubble::python
