#pragma once

#include <cuda_fp16.h>

#include "core/strided.hpp"

namespace hubble::card {

// Strided numbers, as a kernel takes them.
struct Source {
  explicit Source(const Strided& numbers)
      : first(numbers.address_of(0)), stride(numbers.stride), factor(numbers.factor), type(numbers.first.type) {}

  __device__ double operator[](size_t index) const {
    return __dmul_rn(stored(first + static_cast<ptrdiff_t>(index) * stride), factor);
  }

  __device__ double stored(const void* at) const {
    switch (type) {
      case NumberType::int8: return *static_cast<const int8_t*>(at);
      case NumberType::uint8: return *static_cast<const uint8_t*>(at);
      case NumberType::int16: return *static_cast<const int16_t*>(at);
      case NumberType::uint16: return *static_cast<const uint16_t*>(at);
      case NumberType::int32: return *static_cast<const int32_t*>(at);
      case NumberType::uint32: return *static_cast<const uint32_t*>(at);
      case NumberType::int64: return static_cast<double>(*static_cast<const int64_t*>(at));
      case NumberType::uint64: return static_cast<double>(*static_cast<const uint64_t*>(at));
      case NumberType::float16: return __half2float(*static_cast<const __half*>(at));
      case NumberType::bfloat16: return __uint_as_float(uint32_t{*static_cast<const uint16_t*>(at)} << 16);
      case NumberType::float32: return *static_cast<const float*>(at);
      case NumberType::float64: break;
    }
    return *static_cast<const double*>(at);
  }

  const char* first;
  ptrdiff_t stride;
  double factor;
  NumberType type;
};

}  // namespace hubble::card
