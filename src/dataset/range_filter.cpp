#include "dataset/range_filter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace hubble {
namespace {

// A power of two that leaves floats able to tell on which side of the limit each value lies.
int exponent_for(const Field& field, double limit) {
  const Magnitudes sizes = field.magnitudes();
  const int own = sizes.fit_floats() ? 0 : sizes.middle_exponent();
  if (sizes.fit_floats(own) || !std::isnormal(limit)) return own;
  return Magnitudes::round_exponent(std::ilogb(limit));
}

}  // namespace

RangeFilter filter_of(Field field, Comparison comparison, double value) {
  constexpr float endless = std::numeric_limits<float>::infinity();
  const int exponent = exponent_for(field, value);
  field = field.for_kernels(exponent);
  // The limit is rounded as the column was. One that is not 0 stays so, however small it is.
  const double scaled = std::ldexp(value, -exponent);
  const float limit = narrowed(scaled == 0 ? std::clamp(value, -0x1p-200, 0x1p-200) : scaled);
  switch (comparison) {
    case Comparison::less: return {std::move(field), limit, endless, true};
    case Comparison::less_equal: return {std::move(field), -endless, limit, false};
    case Comparison::greater: return {std::move(field), -endless, limit, true};
    case Comparison::greater_equal: return {std::move(field), limit, endless, false};
    case Comparison::equal: return {std::move(field), limit, limit, false};
    case Comparison::not_equal: break;
  }
  return {std::move(field), limit, limit, true};
}

}  // namespace hubble
