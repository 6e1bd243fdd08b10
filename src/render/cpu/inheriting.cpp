#include "render/cpu/inheriting.hpp"

#include "render/cpu/touched.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/inheriting.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::HWY_NAMESPACE {

constexpr int step = Touched::columns / 2;  // The pairs of a tile.
constexpr int line_bytes = 64;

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

// Rows lie too far apart for the processor to foresee the next.
HWY_INLINE void prefetch_tile(const double* first) {
  for (int at = 0; at < Touched::columns; at += line_bytes / sizeof(double)) __builtin_prefetch(first + at, 1, 2);
}

void inherit(const double* cells, const Level& coarser, Pairs pairs, double* line, ptrdiff_t pitch) {
  const auto add = [=](ptrdiff_t column, double more) HWY_ATTR { line[column] += more; };
  for (; pairs.first + step <= pairs.end; pairs.first += step) {
    prefetch_tile(line + pitch + ptrdiff_t{2} * pairs.first);
    for_each_heir(cells, coarser, {pairs.row, pairs.first, pairs.first + step}, add);
  }
  for_each_heir(cells, coarser, pairs, add);
}

// `out` points at the first pair.
template <class T>
HWY_INLINE void hand_out_tile(const double* cells, const Level& coarser, Pairs pairs, double* line, double gain,
                              T* out) {
  const ptrdiff_t first = ptrdiff_t{2} * pairs.first;
  if (line == nullptr) {
    return for_each_heir(cells, coarser, pairs, [=](ptrdiff_t column, double more) HWY_ATTR {
      out[column - first] = static_cast<T>(gain * more);
    });
  }
  for_each_heir(cells, coarser, pairs, [=](ptrdiff_t column, double more) HWY_ATTR {
    out[column - first] = static_cast<T>(gain * (line[column] + more));
    line[column] = 0;
  });
}

template <class T>
HWY_INLINE void hand_out_as(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain,
                            T* out) {
  namespace hn = hwy::HWY_NAMESPACE;
  out += 2 * pairs.first;
  const bool bypasses_cache = drawn.is_of_large_stack && reinterpret_cast<uintptr_t>(out) % line_bytes == 0;
  int first = pairs.first;
  for (const uint8_t* tile = drawn.tiles; first + step <= pairs.end; first += step, out += Touched::columns, ++tile) {
    if (*tile != 0) prefetch_tile(drawn.line + drawn.pitch + ptrdiff_t{2} * first);
    alignas(line_bytes) T values[Touched::columns];
    hand_out_tile(cells, coarser, {pairs.row, first, first + step}, *tile != 0 ? drawn.line : nullptr, gain, values);
    const hn::CappedTag<T, line_bytes / sizeof(T)> d;
    for (size_t at = 0; at < Touched::columns; at += hn::Lanes(d))
      bypasses_cache ? hn::Stream(hn::Load(d, values + at), d, out + at)
                     : hn::StoreU(hn::Load(d, values + at), d, out + at);
  }
  hand_out_tile(cells, coarser, {pairs.row, first, pairs.end}, drawn.line, gain, out);
  if (bypasses_cache) hwy::FlushStream();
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

void inherit(const double* cells, const Level& coarser, Pairs pairs, double* line, ptrdiff_t pitch) {
  HWY_DYNAMIC_DISPATCH(inherit)(cells, coarser, pairs, line, pitch);
}

void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, float* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_floats)(cells, coarser, pairs, drawn, gain, out);
}

void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, double* out) {
  HWY_DYNAMIC_DISPATCH(hand_out_doubles)(cells, coarser, pairs, drawn, gain, out);
}

}  // namespace hubble
#endif
