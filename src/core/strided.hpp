// Numbers of any type that lie at even steps in someone else's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "hubble/numbers.hpp"

namespace hubble {

constexpr size_t size_of(NumberType type) {
  using enum NumberType;
  if (type == int8 || type == uint8) return 1;
  if (type == int16 || type == uint16 || type == float16 || type == bfloat16) return 2;
  return type == int32 || type == uint32 || type == float32 ? 4 : 8;
}

template <class T>
constexpr NumberType number_type_of() {
  using enum NumberType;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? float32 : float64;
  if constexpr (std::is_signed_v<T>)
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
}

struct Strided {
  Strided() = default;
  Strided(Numbers numbers, ptrdiff_t bytes, double gain = 1) : first(numbers), stride(bytes), factor(gain) {}
  template <class T>
  explicit Strided(const T* values, ptrdiff_t bytes = sizeof(T)) : first{values, number_type_of<T>()}, stride(bytes) {}

  constexpr const char* address_of(uint64_t index) const {
    return static_cast<const char*>(first.address) + static_cast<ptrdiff_t>(index) * stride;
  }
  Strided from(uint64_t index) const {
    Strided rest = *this;
    rest.first.address = address_of(index);
    return rest;
  }

  Numbers first;
  ptrdiff_t stride = 0;  // Bytes from one number to the next.
  double factor = 1;     // The value is the number times this.
};

}  // namespace hubble
