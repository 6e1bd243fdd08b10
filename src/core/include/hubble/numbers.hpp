#pragma once

#include <cstdint>
#include <optional>

namespace hubble {

// A bool is a uint8.
enum class NumberType : uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64
};

// The address of numbers whose type is known only as the program runs, or which lie on a GPU. They need no alignment.
struct Numbers {
  const void* address = nullptr;
  NumberType type = NumberType::float32;
  bool is_swapped = false;  // Their byte order is not this machine's.
  // The CUDA device whose memory holds them. Hubble reads them after the work that is queued on its default stream.
  std::optional<int> gpu = {};
};

}  // namespace hubble
