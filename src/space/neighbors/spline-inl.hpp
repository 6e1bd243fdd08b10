// The SPH estimate of a density, written once for vectors of doubles and for a GPU's threads.
#if defined(HUBBLE_NEIGHBORS_SPLINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_NEIGHBORS_SPLINE_INL
#undef HUBBLE_NEIGHBORS_SPLINE_INL
#else
#define HUBBLE_NEIGHBORS_SPLINE_INL
#endif

#include <numbers>

#include "space/distances-inl.hpp"
#include "space/neighbors/results.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::space::HUBBLE_TARGET {

// The M4 spline at a squared distance, without its 1/(4 pi h^3).
template <class D, class V>
HUBBLE_KERNEL V spline(D tag, V distance2, double per_h) {
  const V q = Mul(Sqrt(distance2), Set(tag, per_h));
  const V outer = Max(Sub(Set(tag, 2), q), Zero(tag)), inner = Max(Sub(Set(tag, 1), q), Zero(tag));
  return NegMulAdd(Set(tag, 4), Mul(inner, Mul(inner, inner)), Mul(outer, Mul(outer, outer)));
}

HUBBLE_KERNEL double spline_volume(double h) { return 4 * std::numbers::pi * h * h * h; }

// From the squared distance of the K-th neighbour. weigh(1 / h) is the sum of mass x spline() over the neighbours.
// Those at the sphere's edge weigh nothing, so it does not matter which of a tie are among them.
template <class Weigh>
HUBBLE_KERNEL Estimate gather_estimate(double farthest2, Weigh weigh) {
  const double h = std::sqrt(farthest2) / 2;
  const bool has_volume = h > 0 && h < std::numeric_limits<double>::infinity();
  return {static_cast<float>(h), has_volume ? static_cast<float>(weigh(1 / h) / spline_volume(h)) : 0};
}

}  // namespace hubble::space::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
