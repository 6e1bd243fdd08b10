// Lets one kernel source serve three back ends. A kernel is a template over a tag `D` and its vector `Vec<D>`, written
// with Highway's names for operations, in a header guarded like this one, inside
//   HUBBLE_BEFORE_TARGET(); namespace hubble::HUBBLE_TARGET { ... } HUBBLE_AFTER_TARGET();
// Under nvcc, or with HUBBLE_SCALAR_LANES defined, a vector is one float. Otherwise it is a Highway vector, and the
// source is compiled once for each instruction set through <hwy/foreach_target.h>.
#if defined(HUBBLE_CORE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_CORE_LANES_INL
#undef HUBBLE_CORE_LANES_INL
#else
#define HUBBLE_CORE_LANES_INL
#endif

#if defined(__CUDACC__) || defined(HUBBLE_SCALAR_LANES)
#include "core/scalar_lanes.hpp"
#else
#include <hwy/highway.h>

#define HUBBLE_TARGET HWY_NAMESPACE
#define HUBBLE_BEFORE_TARGET() HWY_BEFORE_NAMESPACE()
#define HUBBLE_AFTER_TARGET() HWY_AFTER_NAMESPACE()
#define HUBBLE_KERNEL HWY_INLINE

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

using namespace hwy::HWY_NAMESPACE;
using Floats = CappedTag<float, 16>;
using Ints = RebindToSigned<Floats>;

// ConvertTo, for lanes that are either in range or never used. On x86 it saves the steps that saturate.
HWY_INLINE Vec<Ints> Truncate(Vec<Floats> value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Vec<Ints>{_mm512_maskz_cvttps_epi32(0xffff, value.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  return Vec<Ints>{_mm256_cvttps_epi32(value.raw)};
#else
  return ConvertTo(Ints(), value);
#endif
}

// Negative lanes count as large ones.
HWY_INLINE Vec<Ints> MinUnsigned(Vec<Ints> a, Vec<Ints> b) {
  const RebindToUnsigned<Ints> words;
  return BitCast(Ints(), Min(BitCast(words, a), BitCast(words, b)));
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();
#endif

#endif
