#include "render/absorption/transmission.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/absorption/transmission.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls step(tag, index) for whole vectors, and then for single lanes.
template <class Step>
HWY_INLINE void for_each_vector(size_t count, Step step) {
  const hn::ScalableTag<float> whole;
  size_t i = 0;
  for (; i + hn::Lanes(whole) <= count; i += hn::Lanes(whole)) step(whole, i);
  for (; i < count; ++i) step(hn::CappedTag<float, 1>(), i);
}

template <class D>
HWY_INLINE hn::Vec<D> dimmed(D d, hn::Vec<D> clear, hn::Vec<D> through) {
  const hn::Vec<D> left = hn::Mul(clear, through);
  return hn::IfThenElseZero(hn::Gt(left, hn::Set(d, darkest)), left);
}

template <class D>
HWY_INLINE hn::Vec<D> through(D d, hn::Vec<D> depth) {
  return hn::IfThenElseZero(hn::Lt(depth, hn::Set(d, opaque)), hn::Exp(d, hn::Neg(hn::Min(depth, hn::Set(d, opaque)))));
}

void transmit(std::span<const float> depths, float opacity, float* clear) {
  for_each_vector(depths.size(), [=](auto d, size_t i) HWY_ATTR {
    hn::StoreU(through(d, hn::Mul(hn::LoadU(d, &depths[i]), hn::Set(d, opacity))), d, clear + i);
  });
}

void pass_plane(std::span<const float> depths, float opacity, float* clear, float* shown, Next next) {
  for_each_vector(depths.size(), [=](auto d, size_t i) HWY_ATTR {
    __builtin_prefetch(next.depths + i, 0, 2);
    __builtin_prefetch(next.light + i, 0, 2);
    const auto all = [d](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto t = hn::Mul(hn::LoadU(d, &depths[i]), all(opacity)), before = hn::LoadU(d, clear + i);
    // Most planes are thin in most places. The series is then quicker, and keeps the digits that 1 - exp(-t) loses.
    const auto is_thin = hn::Lt(t, all(0.125F));
    auto own = hn::NegMulAdd(t, hn::NegMulAdd(t, all(1.F / 120), all(1.F / 24)), all(1.F / 6));
    own = hn::NegMulAdd(t, hn::NegMulAdd(t, own, all(0.5F)), all(1));
    auto passed = hn::NegMulAdd(t, own, all(1));
    if (!hn::AllTrue(d, is_thin)) {
      passed = hn::IfThenElse(is_thin, passed, through(d, t));
      own = hn::IfThenElse(is_thin, own, hn::Div(hn::Sub(all(1), passed), hn::Max(t, all(0.125F))));
    }
    hn::StoreU(hn::Mul(before, own), d, shown + i);
    hn::StoreU(dimmed(d, before, passed), d, clear + i);
  });
}

void add_shown(std::span<const float> shown, const float* light, float* into) {
  for_each_vector(shown.size(), [=](auto d, size_t i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, &shown[i]), hn::LoadU(d, light + i), hn::LoadU(d, into + i)), d, into + i);
  });
}

}  // namespace hubble::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble {

HWY_EXPORT(transmit);
HWY_EXPORT(pass_plane);
HWY_EXPORT(add_shown);

void transmit(std::span<const float> depths, float opacity, float* clear) {
  HWY_DYNAMIC_DISPATCH(transmit)(depths, opacity, clear);
}

void pass_plane(std::span<const float> depths, float opacity, float* clear, float* shown, Next next) {
  HWY_DYNAMIC_DISPATCH(pass_plane)(depths, opacity, clear, shown, next);
}

void add_shown(std::span<const float> shown, const float* light, float* into) {
  HWY_DYNAMIC_DISPATCH(add_shown)(shown, light, into);
}

}  // namespace hubble
#endif
