#include "dataset/converting.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

#include "core/error.hpp"
#include "io/bytes.hpp"
#include "io/table.hpp"

namespace hubble {
namespace {

float of_float16(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::nanf("");
  return (bits >> 15) != 0 ? -size : size;
}

float of_bfloat16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (!(value >= -0x1p63 && value <= 0x1p64))
      throw usage_error("the arrays hold the id {}; give ids as whole numbers", value);
  }
  return io::converted<To>(value);
}

template <class Stored, class To, class Decode = std::identity>
void copy(const Strided& numbers, size_t count, To* __restrict to, Decode decode = {}) {
  const char* bytes = numbers.address_of(0);
  const auto copy_plain = [&](auto stride) {
    // Runs are too short, and cross too many pages, for the processor's own prefetcher to keep up.
    constexpr size_t line = 64 / sizeof(Stored), ahead = 4096;
    const auto copy_one = [&](size_t i) {
      Stored value;
      std::memcpy(&value, bytes + i * stride, sizeof value);
      to[i] = converted<To>(decode(value));
    };
    size_t done = 0;
    for (; done + line <= count; done += line) {
      for (size_t at = 0; at < line * stride; at += 64) __builtin_prefetch(bytes + done * stride + at + ahead, 0, 2);
      for (size_t i = 0; i < line; ++i) copy_one(done + i);
    }
    for (; done < count; ++done) copy_one(done);
  };
  constexpr auto size = static_cast<ptrdiff_t>(sizeof(Stored));
  const bool is_scaled = numbers.factor != 1 && std::is_floating_point_v<To>;
  if (std::is_floating_point_v<Stored> && !numbers.first.is_swapped && !is_scaled) {
    // A stride that the compiler knows lets it use vectors: packed values, and a component of packed vectors.
    if (numbers.stride == size) return copy_plain(std::integral_constant<size_t, size>());
    if (numbers.stride == 3 * size) return copy_plain(std::integral_constant<size_t, 3 * size>());
  }
  const std::endian order = numbers.first.is_swapped ? io::opposite(std::endian::native) : std::endian::native;
  for (size_t i = 0; i < count; ++i) {
    const auto value = +decode(io::load<Stored>(bytes + static_cast<ptrdiff_t>(i) * numbers.stride, order));
    to[i] = is_scaled ? io::converted<To>(static_cast<double>(value) * numbers.factor) : converted<To>(value);
  }
}

}  // namespace

void convert_numbers(const Strided& numbers, size_t count, const Destination& destination) {
  const auto copy_to = [&](auto* to) {
    switch (numbers.first.type) {
      case NumberType::int8: return copy<int8_t>(numbers, count, to);
      case NumberType::uint8: return copy<uint8_t>(numbers, count, to);
      case NumberType::int16: return copy<int16_t>(numbers, count, to);
      case NumberType::uint16: return copy<uint16_t>(numbers, count, to);
      case NumberType::int32: return copy<int32_t>(numbers, count, to);
      case NumberType::uint32: return copy<uint32_t>(numbers, count, to);
      case NumberType::int64: return copy<int64_t>(numbers, count, to);
      case NumberType::uint64: return copy<uint64_t>(numbers, count, to);
      case NumberType::float16: return copy<uint16_t>(numbers, count, to, of_float16);
      case NumberType::bfloat16: return copy<uint16_t>(numbers, count, to, of_bfloat16);
      case NumberType::float32: return copy<float>(numbers, count, to);
      case NumberType::float64: return copy<double>(numbers, count, to);
    }
  };
  std::visit(copy_to, destination.values);
}

}  // namespace hubble
