// Squared distances, written once for vectors of doubles and for a GPU's threads. Both round alike, so both find the
// same neighbours. A box is never farther than a point in it, even by a rounding error.
#if defined(HUBBLE_SPACE_DISTANCES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_SPACE_DISTANCES_INL
#undef HUBBLE_SPACE_DISTANCES_INL
#else
#define HUBBLE_SPACE_DISTANCES_INL
#endif

#include "core/lanes-inl.hpp"
#if defined(__CUDACC__) || defined(HUBBLE_SCALAR_LANES)
#include "core/scalar_doubles.hpp"
#endif

HUBBLE_BEFORE_TARGET();
namespace hubble::space::HUBBLE_TARGET {

using namespace hubble::HUBBLE_TARGET;

// Each adds one axis's part to a sum. With `wraps`, the shorter way may lead across the edge of a period of `side`.
template <bool wraps, class V>
HUBBLE_KERNEL V add_distance2(V sum, V at, V point, V side) {
  V offset = Sub(at, point);
  if constexpr (wraps) offset = Min(Abs(offset), Sub(side, Abs(offset)));
  return MulAdd(offset, offset, sum);
}

// `ahead` is how far a box begins after the other thing ends, and `behind` how far it ends before that begins.
template <bool wraps, class D, class V>
HUBBLE_KERNEL V add_gap2(D tag, V sum, V ahead, V behind, V side) {
  V gap = Max(ahead, behind);
  if constexpr (wraps) gap = Min(gap, Add(side, Min(ahead, behind)));
  gap = Max(gap, Zero(tag));
  return MulAdd(gap, gap, sum);
}

}  // namespace hubble::space::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
