#include "atlas_writing/number_types.hpp"

#include <algorithm>
#include <cmath>

#include "core/narrow.hpp"
#include "core/wide_loops.hpp"

namespace hubble::atlas_writing {
namespace {

constexpr Traits beyond_float = 1, not_whole = 2, negative = 4, from_2_31 = 8, from_2_32 = 16, from_2_63 = 32,
                 above_2_63 = 64;

HUBBLE_WIDE_LOOPS bool may_exceed_floats(const double* values, size_t count) {
  uint64_t found = 0;
  for (size_t i = 0; i < count; ++i) {
    const double size = std::abs(values[i]);
    found |= static_cast<uint64_t>(size > largest_float) |
             (static_cast<uint64_t>(size < least_float) & static_cast<uint64_t>(size > 0));
  }
  return found != 0;
}

// The largest integers round up to 2^63 and 2^64 as doubles.
Traits traits_of_whole(std::span<const double> values) {
  double low = 0, high = 0;
  for (const double value : values) {
    if (!(value >= -0x1p63 && value <= 0x1p64)) return not_whole;
    if (std::abs(value) < 0x1p53 && static_cast<double>(static_cast<int64_t>(value)) != value) return not_whole;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double size = std::max(high, -low - 1);
  return (low < 0 ? negative : 0) | (size >= 0x1p31 ? from_2_31 : 0) | (size >= 0x1p32 ? from_2_32 : 0) |
         (high >= 0x1p63 ? from_2_63 : 0) | (high > 0x1p63 ? above_2_63 : 0);
}

}  // namespace

Traits traits_of(std::span<const double> values, Precision precision) {
  const bool is_beyond = precision.is_single && may_exceed_floats(values.data(), values.size()) &&
                         !std::ranges::all_of(values, fits_float);
  return (is_beyond ? beyond_float : 0) | (precision.may_be_whole ? traits_of_whole(values) : 0);
}

io::Scalar type_for(Traits traits, Precision precision) {
  using enum io::Scalar;
  const auto has = [&](Traits some) { return (traits & some) == some; };
  if (!precision.may_be_whole || has(not_whole) || has(negative | above_2_63))
    return precision.is_single && !precision.is_padded && !has(beyond_float) ? f32 : f64;
  if (has(negative)) return has(from_2_31) ? i64 : i32;
  return has(from_2_63) ? u64 : has(from_2_32) ? i64 : u32;
}

}  // namespace hubble::atlas_writing
