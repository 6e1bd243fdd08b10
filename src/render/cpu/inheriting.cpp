#include "render/cpu/inheriting.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/inheriting.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::HWY_NAMESPACE {

// Calls take(column, what it inherits). The compiler makes vectors of the loop.
template <class Take>
HWY_INLINE void for_each_heir(const double* cells, const Level& coarser, Pairs pairs, Take take) {
  const double* near = cells + coarser.index(0, pairs.row >> 1);
  const double* far = near + ptrdiff_t{(pairs.row & 1) * 2 - 1} * coarser.pitch;
#pragma omp simd
  for (ptrdiff_t pair = pairs.first; pair < pairs.end; ++pair) {
    const double own = 3 * (3 * near[pair] + far[pair]);
    take(2 * pair, (own + 3 * near[pair - 1] + far[pair - 1]) / 64);
    take(2 * pair + 1, (own + 3 * near[pair + 1] + far[pair + 1]) / 64);
  }
}

void inherit(const double* cells, const Level& coarser, Pairs pairs, double* line) {
  for_each_heir(cells, coarser, pairs, [=](ptrdiff_t column, double more) HWY_ATTR { line[column] += more; });
}

// Most of a sheet is blank already, and what is not written need not go back to memory.
HWY_INLINE void blank(double* cells, size_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, 8> d;
  constexpr size_t stretch = 32;
  size_t at = 0;
  for (; at + stretch <= count; at += stretch) {
    auto any = hn::Zero(d);
    for (size_t i = 0; i < stretch; i += hn::Lanes(d)) any = hn::Or(any, hn::LoadU(d, cells + at + i));
    if (hn::AllTrue(d, hn::Eq(any, hn::Zero(d)))) continue;
    for (size_t i = 0; i < stretch; i += hn::Lanes(d)) hn::StoreU(hn::Zero(d), d, cells + at + i);
  }
  std::fill(cells + at, cells + count, 0);
}

template <class T>
HWY_INLINE void hand_out_as(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain, T* out) {
  for_each_heir(cells, coarser, pairs, [=](ptrdiff_t column, double more) HWY_ATTR {
    out[column] = static_cast<T>(gain * (line[column] + more));
  });
  blank(line + ptrdiff_t{2} * pairs.first, size_t{2} * (pairs.end - pairs.first));
}

void hand_out_floats(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain, float* out) {
  hand_out_as(cells, coarser, pairs, line, gain, out);
}

void hand_out_doubles(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain, double* out) {
  hand_out_as(cells, coarser, pairs, line, gain, out);
}

}  // namespace hubble::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble {

HWY_EXPORT(inherit);
HWY_EXPORT(hand_out_floats);
HWY_EXPORT(hand_out_doubles);

void inherit(const double* cells, const Level& coarser, Pairs pairs, double* line) {
  HWY_DYNAMIC_DISPATCH(inherit)(cells, coarser, pairs, line);
}

void hand_out(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain, float* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_floats)(cells, coarser, pairs, line, gain, out);
}

void hand_out(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain, double* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_doubles)(cells, coarser, pairs, line, gain, out);
}

}  // namespace hubble
#endif
