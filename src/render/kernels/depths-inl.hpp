// Where a particle lies among the planes of depth, for every back end and for the plan. See render/stack.hpp.
#if defined(HUBBLE_RENDER_DEPTHS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_DEPTHS_INL
#undef HUBBLE_RENDER_DEPTHS_INL
#else
#define HUBBLE_RENDER_DEPTHS_INL
#endif

#include <type_traits>

#include "render/camera/geometry-inl.hpp"
#include "render/stack.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

template <class D>
HUBBLE_KERNEL Vec<D> height_of(D d, const DepthPlanes& planes, const KernelCamera& camera, const Triple<D>& picture) {
  const Vec<D> x = Min(Max(picture.x, Set(d, 0)), Set(d, camera.width));
  const Vec<D> y = Min(Max(picture.y, Set(d, 0)), Set(d, camera.height));
  return NegMulAdd(x, Set(d, planes.tilt[0]), NegMulAdd(y, Set(d, planes.tilt[1]), picture.z));
}

// How many planes lie in front of a height, with a fraction. It stays so far inside that no blend loses a share.
template <class D>
HUBBLE_KERNEL Vec<D> planes_before(D d, const DepthPlanes& planes, Vec<D> height) {
  int first = 0, end = planes.stretches;
  if constexpr (std::is_same_v<Vec<D>, float>) {  // A single height can search for its own stretch.
    for (int step = DepthPlanes::most_stretches / 2; step > 0; step /= 2) {
      if (first + step < end && planes.front[first + step] > height) first += step;
    }
    end = first + 1;
  }
  Vec<D> before = Set(d, static_cast<float>(first));
  for (int stretch = first; stretch < end; ++stretch) {
    const Vec<D> passed = Mul(Sub(Set(d, planes.front[stretch]), height), Set(d, planes.per_thickness[stretch]));
    before = Add(before, Min(Max(passed, Set(d, 0)), Set(d, 1)));
  }
  before = Mul(before, Set(d, static_cast<float>(planes.count) / static_cast<float>(planes.stretches)));
  return Min(Max(before, Set(d, 0.5F)), Set(d, static_cast<float>(planes.count) - 0.5F));
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
