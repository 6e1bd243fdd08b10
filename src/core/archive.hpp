// Turns values into bytes for other ranks of the same program, and back. The bytes are never stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "core/error.hpp"

namespace hubble {

using Bytes = std::vector<std::byte>;

// Handles plain data, strings, vectors, arrays, optionals, pairs, and structs that list their members:
//   template <class Archive> void serialize(Archive& archive) { archive(name, size); }
template <bool reading>
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::span<const std::byte> input) : input_(input) {}

  template <class... T>
  void operator()(T&... values) {
    (visit(values), ...);
  }
  Bytes take() { return std::move(output_); }

 private:
  template <class T>
  void visit(T& value) {
    if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      copy(&value, sizeof(T));
    } else if constexpr (requires { value.has_value(); }) {
      bool present = value.has_value();
      visit(present);
      if constexpr (reading) value = present ? T(std::in_place) : T();
      if (present) visit(*value);
    } else if constexpr (requires { value.first; }) {
      (*this)(value.first, value.second);
    } else {
      visit_sequence(value);
    }
  }

  template <class T>
  void visit_sequence(T& sequence) {
    if constexpr (requires { sequence.resize(0); }) {
      uint64_t size = sequence.size();
      visit(size);
      if constexpr (reading) sequence.resize(size);
    }
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      copy(sequence.data(), sequence.size() * sizeof(typename T::value_type));
    } else {
      for (auto& element : sequence) visit(element);
    }
  }

  void copy(void* data, size_t size) {
    if (size == 0) return;
    if constexpr (reading) {
      HUBBLE_CHECK(size <= input_.size(), "{} bytes wanted, {} left", size, input_.size());
      std::memcpy(data, input_.data(), size);
      input_ = input_.subspan(size);
    } else {
      const size_t end = output_.size();
      output_.resize(end + size);
      std::memcpy(output_.data() + end, data, size);
    }
  }

  std::span<const std::byte> input_;
  Bytes output_;
};

template <class T>
Bytes to_bytes(const T& value) {
  Archive<false> archive;
  archive(const_cast<T&>(value));  // Writing changes nothing; one serialize() serves both ways.
  return archive.take();
}

template <class T>
T from_bytes(std::span<const std::byte> bytes) {
  T value{};
  Archive<true> archive(bytes);
  archive(value);
  return value;
}

}  // namespace hubble
