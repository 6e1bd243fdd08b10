// Numbers in either byte order, at any alignment.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/error.hpp"

namespace hubble::io {

using ByteOrder = std::endian;

constexpr ByteOrder opposite(ByteOrder order) { return order == ByteOrder::big ? ByteOrder::little : ByteOrder::big; }

template <class T>
T byte_swapped(T value) {
  if constexpr (sizeof(T) == 8) return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<uint64_t>(value)));
  if constexpr (sizeof(T) == 4) return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<uint32_t>(value)));
  if constexpr (sizeof(T) == 2) return std::bit_cast<T>(__builtin_bswap16(std::bit_cast<uint16_t>(value)));
  return value;
}

template <class T>
T load(const char* bytes, ByteOrder order) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return order == ByteOrder::native ? value : byte_swapped(value);
}

template <class T>
T load_at(std::string_view bytes, size_t offset, ByteOrder order) {
  HUBBLE_CHECK(offset + sizeof(T) <= bytes.size(), "offset {} of {}", offset, bytes.size());
  return load<T>(&bytes[offset], order);
}

template <class T>
void store(T value, char* bytes, ByteOrder order) {
  if (order != ByteOrder::native) value = byte_swapped(value);
  std::memcpy(bytes, &value, sizeof(T));
}

}  // namespace hubble::io
