#include "space/fof/leaf_friends.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/fof/leaf_friends.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {
namespace {

using namespace hubble::HWY_NAMESPACE;
constexpr CappedTag<double, 8> doubles;
using Coordinates = Vec<decltype(doubles)>;

// The points for which the squares of offset_along(axis, coordinates) add up to no more than the limit.
template <class OffsetAlong>
HWY_INLINE LeafMask points_within(const Leaf& leaf, double limit2, OffsetAlong offset_along) {
  LeafMask mask = 0;
#pragma GCC unroll 4
  for (size_t first = 0; first < Leaf::width; first += Lanes(doubles)) {
    const auto square = [&](int axis) HWY_ATTR {
      const Coordinates offset = offset_along(axis, LoadU(doubles, &leaf.at[axis][first]));
      return Mul(offset, offset);
    };
    std::array<uint8_t, 8> bits;
    StoreMaskBits(doubles, Le(Add(Add(square(0), square(1)), square(2)), Set(doubles, limit2)), bits.data());
    mask |= LeafMask{bits[0]} << first;
  }
  return mask;
}

// As Reach::distance2(). The NaN of an unused place stays NaN, and so is nobody's friend.
template <bool wraps>
HWY_INLINE LeafMask near_point(const Leaf& leaf, Vec3 position, const Reach& reach) {
  return points_within(leaf, reach.limit2, [&](int axis, Coordinates at) HWY_ATTR {
    const Coordinates offset = Sub(at, Set(doubles, position[axis]));
    return wraps ? Min(Abs(offset), Sub(Set(doubles, reach.side[axis]), Abs(offset))) : offset;
  });
}

// It ignores the period.
HWY_INLINE LeafMask near_box(const Leaf& leaf, const Box& box, const Reach& reach) {
  return points_within(leaf, reach.limit2, [&](int axis, Coordinates at) HWY_ATTR {
    return Sub(at, Min(Max(at, Set(doubles, box.low[axis])), Set(doubles, box.high[axis])));
  });
}

template <bool wraps>
HWY_INLINE LeafMask pair_up_some(const Leaf& own, LeafMask some, const Leaf& other, const Reach& reach,
                                 std::array<LeafMask, Leaf::width>& friends) {
  LeafMask paired = 0;
  for (; some != 0; some &= some - 1) {
    const int i = std::countr_zero(some);
    friends[i] = near_point<wraps>(other, own.position(i), reach);
    paired |= (friends[i] != 0 ? 1U : 0U) << i;
  }
  return paired;
}

}  // namespace

LeafMask friends_in(const Leaf& leaf, Vec3 position, const Reach& reach) {
  return near_point<true>(leaf, position, reach);
}

LeafMask pair_up(const Leaf& own, const Box& own_box, const Leaf& other, const Box& other_box, const Reach& reach,
                 std::array<LeafMask, Leaf::width>& friends) {
  if (reach.may_wrap(own_box, other_box))
    return pair_up_some<true>(own, (1U << Leaf::width) - 1, other, reach, friends);
  return pair_up_some<false>(own, near_box(own, other_box, reach), other, reach, friends);
}

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::space {

HWY_EXPORT(friends_in);
HWY_EXPORT(pair_up);

LeafMask friends_in(const Leaf& leaf, Vec3 position, const Reach& reach) {
  return HWY_DYNAMIC_DISPATCH(friends_in)(leaf, position, reach);
}

LeafMask pair_up(const Leaf& own, const Box& own_box, const Leaf& other, const Box& other_box, const Reach& reach,
                 std::array<LeafMask, Leaf::width>& friends) {
  return HWY_DYNAMIC_DISPATCH(pair_up)(own, own_box, other, other_box, reach, friends);
}

}  // namespace hubble::space
#endif
