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

#include <array>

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

// For each mask of eight lanes, the numbers of its true lanes, four bits each.
inline constexpr auto true_lanes = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    for (uint32_t lane = 8; lane-- > 0;) table[mask] = (mask >> lane & 1) != 0 ? table[mask] << 4 | lane : table[mask];
  }
  return table;
}();

// Stores the lanes that a mask keeps side by side, then junk, and counts them. Highway 1.0's Compress copies its table
// to the stack at each call under GCC, and its CompressStore is an instruction that takes over 100 cycles on Zen 4.
template <class D>
HWY_INLINE size_t StoreKept(Vec<D> values, Mask<D> keep, D d, TFromD<D>* to) {
  if constexpr (MaxLanes(D()) > 8) {
    StoreU(Compress(values, keep), d, to);
  } else {
    const RebindToUnsigned<D> words;
    std::array<uint8_t, 8> bits;
    StoreMaskBits(d, keep, bits.data());
    const auto lanes = And(Shr(Set(words, true_lanes[bits[0]]), ShiftLeft<2>(Iota(words, 0))), Set(words, 7));
    StoreU(TableLookupLanes(values, IndicesFromVec(d, lanes)), d, to);
  }
  return CountTrue(d, keep);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();
#endif

#endif
