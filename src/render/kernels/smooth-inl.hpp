// What the smooth modes share, for every back end. Lengths are in pixels. docs/values.md has the method.
#if defined(HUBBLE_RENDER_SMOOTH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_SMOOTH_INL
#undef HUBBLE_RENDER_SMOOTH_INL
#else
#define HUBBLE_RENDER_SMOOTH_INL
#endif

#include "render/kernels/transform-inl.hpp"
#include "render/pyramid.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

inline constexpr float spline_variance = 0.3F;  // Of the M4 spline along one axis, in h^2.

// A particle's mark on the picture's plane.
struct Splats {
  F x, y;
  F h;       // Of the projected kernel that is as wide.
  F amount;  // Its integral.
  F value;
  F height;  // For a mode that shows a plane, the distance from it in the particle's own h.
  M keep;
};

// The h that a splat is drawn with.
HUBBLE_KERNEL F drawn_h(F h) {
  constexpr float smallest = 1e-4F;   // It is a point.
  constexpr float largest = 0x1p47F;  // It still fits the last level.
  return Min(Max(h, all(smallest)), all(largest));
}

// The file of a smooth mode gives the shape of its splats in a `Footprint` with these static members:
//   is_smooth            True.
//   is_in_plane          Whether only kernels that cross z = 0 leave a mark.
//   holds_whole_mass     Whether a splat's amount is its particle's mass, which lets a GPU add in fixed point.
//   narrowest            The h of nearly every splat is at least this share of its particle's. It is a hint.
//   shape(splats, z)     Turns the particles' own h and mass into their splats', and returns how far those reach.
//   own_h2(h2, height)   The square of the particle's h, given that of its splat.
//   profile(q2, height2) The splat's strength, up to a factor, at a squared distance in units of the particle's h.
//   integral(height)     The profile's integral over the plane, in the same units.

// Keeps the particles whose kernels reach the picture, wherever their centres are.
template <class Footprint>
HUBBLE_KERNEL Splats splats_of(const Job& job, const Points& points) {
  Splats splats{points.x, points.y, points.h, points.mass, points.value, all(0), points.keep};
  if constexpr (Footprint::is_in_plane) {
    splats.keep = And(splats.keep, Lt(Abs(points.z), Add(points.h, points.h)));
    if (AllFalse(Floats(), splats.keep)) return splats;
  }
  F reach = Footprint::shape(splats, points.z);
  splats.h = drawn_h(splats.h);
  reach = Min(reach, Mul(splats.h, all(2.1F)));  // No footprint is wider, and the levels' margins count on it.
  const M across = And(Ge(Add(splats.x, reach), all(0)), Lt(Sub(splats.x, reach), all(job.camera.width)));
  const M along = And(Ge(Add(splats.y, reach), all(0)), Lt(Sub(splats.y, reach), all(job.camera.height)));
  splats.keep = And(splats.keep, And(across, along));
  return splats;
}

// The lowest level on which h is under `limit` pixels.
HUBBLE_KERNEL I level_below(F h, float limit) {
  const F ratio = Max(Mul(h, all(2 / limit)), all(1));
  return Sub(ShiftRight<23>(BitCast(Ints(), ratio)), Set(Ints(), 127));
}

// 2^-level.
HUBBLE_KERNEL F shrink_to(I level) { return BitCast(Floats(), ShiftLeft<23>(Sub(Set(Ints(), 127), level))); }

// A splat in the pixels of its level, narrowed by just as much as the way down the pyramid will widen it.
struct Placed {
  F x, y, h;
  F h2;  // Its square.
  I level;
};

HUBBLE_KERNEL Placed place(F x, F y, F h) {
  // Eight pixels hold a kernel of h = 2.4, but for 0.2% of its mass, which its outermost pixels take.
  const I level = level_below(IfThenElse(Gt(h, all(2.4F)), Max(h, all(2.7F)), h), 2.6F);
  const F shrink = shrink_to(level), small = Mul(h, shrink);
  // A coarse pixel adds a variance of 1/12 and subdivision adds 1/4, each less its value for the picture's own pixels.
  const F widening = Mul(NegMulAdd(shrink, shrink, all(1)), all(1 / (3 * spline_variance)));
  const F h2 = MulSub(small, small, widening);
  return {Mul(x, shrink), Mul(y, shrink), Sqrt(h2), h2, level};
}

// The largest h of a placed splat that so many pixels hold.
HUBBLE_KERNEL constexpr float widest_for(int taps) {
  return taps == 2 ? 0.27F : taps == 4 ? 0.83F : taps == 6 ? 1.4F : 2.5F;
}

// Max(x, 0) where x is at most 1. A GPU does that as a part of the instruction that makes x.
HUBBLE_KERNEL F positive_fraction(F x) {
#ifdef __CUDA_ARCH__
  return __saturatef(x);
#else
  return Max(x, all(0));
#endif
}

// The spline's mass between the plane through its centre and the one at u, in h; negative where u is. It is quicker if
// u `is_outer`: at least 1 in size.
HUBBLE_KERNEL F mass_out_to(F u, bool is_outer = false) {
  const F t = positive_fraction(NegMulAdd(Abs(u), all(0.5F), all(1))), s = positive_fraction(Sub(all(1), Abs(u)));
  const F t2 = Mul(t, t), s2 = Mul(s, s);
  F beyond = Mul(Mul(Mul(t2, t2), t), NegMulAdd(t, all(16.F / 15), all(1.6F)));
  if (!is_outer) beyond = NegMulAdd(Mul(Mul(s2, s2), s), NegMulAdd(s, all(1.F / 15), all(0.1F)), beyond);
  return CopySign(Sub(all(0.5F), beyond), u);
}

// The shares of a placed splat's mass in `taps` columns (or rows), which add up to 1. Returns the first column.
template <int taps>
HUBBLE_KERNEL I spread_over(F center, F per_h, F (&shares)[taps]) {
  const F first = Sub(Floor(Add(center, all(0.5F))), all(0.5F * taps)), from = Sub(first, center);
  F before = all(-0.5F);
  for (int i = 0; i + 1 < taps; ++i) {
    const bool is_outer = taps >= 6 && (i == 0 || i + 2 == taps);  // 1.5 or 2.5 pixels away, which no h reaches.
    const F up_to = Max(before, mass_out_to(Mul(Add(from, all(i + 1)), per_h), is_outer));
    shares[i] = Sub(up_to, before);
    before = up_to;
  }
  shares[taps - 1] = Sub(all(0.5F), before);
  return Truncate(first);
}

// The threads that share one round footprint are a *team*. Each has a rank, and sum() adds up a number from each.
struct Alone {
  static constexpr int size = 1;
  static HUBBLE_KERNEL int rank() { return 0; }
  static HUBBLE_KERNEL float sum(float own) { return own; }
};

// Adds up term(column), which is a vector, over the columns of a rectangle.
template <class Team, class Term>
HUBBLE_KERNEL float sum_over_columns(const Rectangle& pixels, Term term) {
  const auto lanes = static_cast<int>(Lanes(Floats()));
  F sums = all(0);
  for (int left = pixels.left + Team::rank() * lanes; left < pixels.right; left += Team::size * lanes)
    sums = Add(sums, term(left));
  return Team::sum(GetLane(SumOfLanes(Floats(), sums)));
}

// One particle's true footprint, sampled on a level.
template <class Footprint>
class RoundFootprint {
 public:
  HUBBLE_KERNEL RoundFootprint(const Pyramid& pyramid, const Job& job, float x, float y, float h, float height)
      : height2_(height * height) {
    const I level = level_below(all(h), job.quality.limit_for(h));
    const float shrink = GetLane(shrink_to(level)), small = h * shrink;
    level_ = pyramid.level[GetLane(level)];
    shrink_ = shrink;
    x_ = x * shrink;
    y_ = y * shrink;
    // Samples lack the 1/12 of a pixel's mean, and subdivision adds 1/4.
    const float narrowed2 = small * small + (shrink * shrink / 3 - 0.25F) / spline_variance;
    const float own_h2 = Footprint::own_h2(narrowed2, height);
    per_h2_ = 1 / own_h2;
    integral_ = own_h2 * Footprint::integral(height);
    const float reach = GetLane(Sqrt(all(own_h2 * (4 - height2_))));
    whole_ = {floor_of(x_ - reach + 0.5F), floor_of(y_ - reach + 0.5F), floor_of(x_ + reach + 0.5F),
              floor_of(y_ + reach + 0.5F)};
  }

  HUBBLE_KERNEL const Level& level() const { return level_; }
  HUBBLE_KERNEL float shrink() const { return shrink_; }  // The level's pixels in one of the picture's.
  HUBBLE_KERNEL const Rectangle& whole() const { return whole_; }

  // Its pixels that matter to the picture.
  HUBBLE_KERNEL Rectangle pixels() const {
    return {whole_.left < -1 ? -1 : whole_.left, whole_.bottom < -1 ? -1 : whole_.bottom,
            whole_.right > level_.width ? level_.width + 1 : whole_.right,
            whole_.top > level_.height ? level_.height + 1 : whole_.top};
  }

  // At a vector of columns from `column` on; 0 outside the kernel. Divide by total().
  HUBBLE_KERNEL F at(int column, int row) const {
    const F dx = Add(Iota(Floats(), 0), all(static_cast<float>(column) + 0.5F - x_));
    return at_offset(dx, static_cast<float>(row) + 0.5F - y_);
  }

  // The same at any points of the level.
  HUBBLE_KERNEL F at_point(F x, float y) const { return at_offset(Sub(x, all(x_)), y - y_); }

  template <class Team>
  HUBBLE_KERNEL float total() const {
    constexpr int narrowest_smooth = 15;  // So many samples across add up to the integral, within 1e-5.
    if (whole_.width() >= narrowest_smooth) return integral_;
    return sum_over_columns<Team>(whole_, [&](int column) {
      F sum = all(0);
      for (int row = whole_.bottom; row < whole_.top; ++row) sum = Add(sum, at(column, row));
      return sum;
    });
  }

 private:
  static HUBBLE_KERNEL int floor_of(float value) { return static_cast<int>(GetLane(Floor(all(value)))); }

  HUBBLE_KERNEL F at_offset(F dx, float dy) const {
    return Footprint::profile(Mul(MulAdd(dx, dx, all(dy * dy)), all(per_h2_)), height2_);
  }

  float height2_;
  Level level_;
  float shrink_;
  float x_, y_;
  float per_h2_;
  float integral_;
  Rectangle whole_;
};

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
