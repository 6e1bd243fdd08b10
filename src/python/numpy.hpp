#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <type_traits>
#include <utility>

namespace hubble::python {

// A NumPy array that takes over the memory of a vector or a Buffer.
template <class Values>
nanobind::object array_of(Values values) {
  using T = std::remove_pointer_t<decltype(values.data())>;
  auto held = std::make_unique<Values>(std::move(values));
  const nanobind::capsule owner(held.get(), [](void* kept) noexcept { delete static_cast<Values*>(kept); });
  Values& owned = *held.release();
  return nanobind::cast(nanobind::ndarray<nanobind::numpy, T>(owned.data(), {owned.size()}, owner));
}

}  // namespace hubble::python
