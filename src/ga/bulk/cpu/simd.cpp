#include "ga/bulk/cpu/simd.hpp"

#include <algorithm>

// Kernels keep vectors in arrays, which SVE and RVV do not allow; the SSE sets have no fused multiply-add to gain from.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ga/bulk/cpu/simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::ga::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;
template <class T>
using Tag = CappedTag<T, most_lanes>;

#include "generated/unrolled_lanes.inc"
// Each of these needs the lines above.
#include "ga/bulk/cpu/across_rows-inl.hpp"
#include "ga/bulk/cpu/limits-inl.hpp"
#include "ga/bulk/cpu/within_row-inl.hpp"

template <class T>
Simd<T> loops() {
  return {hwy::TargetName(HWY_TARGET),
          unrolled<T>,
          table<T>,
          block_sums<T>,
          hadamard<T>,
          twist<T>,
          add_product<T>,
          add<T>,
          burst<T>};
}

void both_loops(Simd<float>* single, Simd<double>* twice) {
  *single = loops<float>();
  *twice = loops<double>();
}

}  // namespace hubble::ga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::ga {

HWY_EXPORT(both_loops);

template <class T>
Simd<T> simd() {
  std::pair<Simd<float>, Simd<double>> both{};
  HWY_DYNAMIC_DISPATCH(both_loops)(&both.first, &both.second);
  return std::get<Simd<T>>(both);
}
template Simd<float> simd();
template Simd<double> simd();

}  // namespace hubble::ga
#endif
