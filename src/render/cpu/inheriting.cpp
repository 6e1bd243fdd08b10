#include "render/cpu/inheriting.hpp"

#include "render/cpu/touched.hpp"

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

template <class T>
HWY_INLINE void hand_out_as(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain,
                            T* out) {
  const auto take_own = [=](ptrdiff_t column, double more) HWY_ATTR {
    out[column] = static_cast<T>(gain * (drawn.line[column] + more));
    drawn.line[column] = 0;
  };
  const auto take_none = [=](ptrdiff_t column, double more) HWY_ATTR { out[column] = static_cast<T>(gain * more); };
  constexpr int step = Touched::columns / 2;
  int first = pairs.first;
  for (const uint8_t* tile = drawn.tiles; first + step <= pairs.end; first += step, ++tile) {
    if (*tile == 0) {
      for_each_heir(cells, coarser, {pairs.row, first, first + step}, take_none);
      continue;
    }
    for (int at = 0; at < 2 * step; at += 8) __builtin_prefetch(drawn.line + drawn.pitch + 2 * first + at, 1, 2);
    for_each_heir(cells, coarser, {pairs.row, first, first + step}, take_own);
  }
  for_each_heir(cells, coarser, {pairs.row, first, pairs.end}, take_own);
}

void hand_out_floats(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, float* out) {
  hand_out_as(cells, coarser, pairs, drawn, gain, out);
}

void hand_out_doubles(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain,
                      double* out) {
  hand_out_as(cells, coarser, pairs, drawn, gain, out);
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

void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, float* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_floats)(cells, coarser, pairs, drawn, gain, out);
}

void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, double* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_doubles)(cells, coarser, pairs, drawn, gain, out);
}

}  // namespace hubble
#endif
