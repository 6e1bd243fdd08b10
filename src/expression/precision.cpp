// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "expression/precision.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expression/precision.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::expression::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each of these takes whole vectors from `i` on, and leaves `i` after the last.
template <class D>
HWY_INLINE void widen_from(D d, size_t& i, const float* floats, double factor, double offset,
                           std::span<double> values) {
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    const auto wide = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), floats + i));
    hn::StoreU(hn::MulAdd(wide, hn::Set(d, factor), hn::Set(d, offset)), d, values.data() + i);
  }
}

template <class D>
HWY_INLINE bool narrow_from(D d, size_t& i, std::span<const double> values, float* floats, double least,
                            double largest) {
  const hn::Rebind<float, D> narrow_lanes;
  auto odd = hn::FirstN(d, 0);
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values.data() + i), size = hn::Abs(value);
    hn::StoreU(hn::DemoteTo(narrow_lanes, value), narrow_lanes, floats + i);
    const auto is_tiny = hn::And(hn::Lt(size, hn::Set(d, least)), hn::Gt(size, hn::Zero(d)));
    odd = hn::Or(odd, hn::Or(is_tiny, hn::Gt(size, hn::Set(d, largest))));
  }
  return !hn::AllFalse(d, odd);
}

void widen_all(const float* floats, double factor, double offset, std::span<double> values) {
  // Callers go on to the next run, which can arrive from memory while they work on this one.
  constexpr size_t floats_a_line = 16, most_ahead = 512;
  for (size_t at = 0; at < std::min(values.size(), most_ahead); at += floats_a_line)
    hwy::Prefetch(floats + values.size() + at);
  size_t i = 0;
  widen_from(hn::ScalableTag<double>(), i, floats, factor, offset, values);
  widen_from(hn::CappedTag<double, 1>(), i, floats, factor, offset, values);
}

bool narrow_all(std::span<const double> values, float* floats, double least, double largest) {
  size_t i = 0;
  const bool has_odd = narrow_from(hn::ScalableTag<double>(), i, values, floats, least, largest);
  return narrow_from(hn::CappedTag<double, 1>(), i, values, floats, least, largest) || has_odd;
}

}  // namespace hubble::expression::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::expression {

HWY_EXPORT(widen_all);
HWY_EXPORT(narrow_all);

void widen(const float* floats, double factor, double offset, std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(widen_all)(floats, factor, offset, values);
}

bool narrow(std::span<const double> values, float* floats, double least, double largest) {
  return HWY_DYNAMIC_DISPATCH(narrow_all)(values, floats, least, largest);
}

}  // namespace hubble::expression
#endif
