// A pixel shows the particles' kernels where they cross the plane z = 0: a volume density, or a quantity's mean.
#if defined(HUBBLE_RENDER_MODES_SLICE) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_MODES_SLICE
#undef HUBBLE_RENDER_MODES_SLICE
#else
#define HUBBLE_RENDER_MODES_SLICE
#endif

#include <numbers>

#include "render/modes/definition-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// The cut through a kernel at some height from its centre.
class KernelSection {
 public:
  static constexpr bool is_smooth = true;
  static constexpr bool is_in_plane = true;
  static constexpr bool holds_whole_mass = false;
  static constexpr float narrowest = 0.4F;

  static HUBBLE_KERNEL F shape(Splats& splats, F z) {
    const F h = splats.h, per_h = Div(all(1), h);
    splats.height = Mul(Abs(z), per_h);
    const Moments section = moments_at(splats.height);
    splats.keep = And(splats.keep, Gt(section.mass, all(1e-20F)));
    splats.amount = Mul(splats.amount, Mul(section.mass, per_h));
    splats.h = Mul(h, Sqrt(Mul(section.spread, all(0.5F / spline_variance))));
    return Mul(h, Sqrt(NegMulAdd(splats.height, splats.height, all(4))));
  }

  static HUBBLE_KERNEL float own_h2(float h2, float height) {
    return h2 * 2 * spline_variance / GetLane(moments_at(all(height)).spread);
  }

  // The spline itself.
  static HUBBLE_KERNEL F profile(F q2, float height2) {
    const F q = Sqrt(Add(q2, all(height2)));
    const F outer = Max(Sub(all(2), q), all(0)), inner = Max(Sub(all(1), q), all(0));
    return NegMulAdd(Mul(all(4), inner), Mul(inner, inner), Mul(outer, Mul(outer, outer)));
  }

  static HUBBLE_KERNEL float integral(float height) {
    return 4 * std::numbers::pi_v<float> * GetLane(moments_at(all(height)).mass);
  }

 private:
  struct Moments {
    F mass;    // The integral of W over a plane at this height, for h = 1.
    F spread;  // The mean squared distance from the axis in that plane.
  };

  // Both are polynomials in the distances t and u to the spline's knots at 2 and 1.
  static HUBBLE_KERNEL Moments moments_at(F height) {
    const F t = Max(Sub(all(2), height), all(0)), u = Max(Sub(all(1), height), all(0));
    const F t4 = Mul(Mul(t, t), Mul(t, t)), u4 = Mul(Mul(u, u), Mul(u, u));
    const F mass = NegMulAdd(u4, NegMulAdd(u, all(0.4F), all(0.5F)), Mul(t4, NegMulAdd(t, all(0.1F), all(0.25F))));
    const F outer = Mul(Mul(t4, t), MulAdd(t, MulAdd(t, all(1.F / 35), all(-0.15F)), all(0.2F)));
    const F inner = Mul(Mul(u4, u), MulAdd(u, MulAdd(u, all(4.F / 35), all(-0.3F)), all(0.2F)));
    return {mass, Div(Sub(outer, inner), Max(mass, all(1e-30F)))};
  }
};

template <>
struct ModeDefinition<Mode::slice> {
  static constexpr std::string_view name = "slice";
  static constexpr uint32_t reads = HUBBLE_MASS | HUBBLE_H;
  using Footprint = KernelSection;
  static constexpr Recipe plain{Merge::sum, 1, finish_total};
  static constexpr Recipe of_quantity{Merge::sum, 2, finish_mean};
  static constexpr bool is_column = false;
  static constexpr Pick pick = Pick::point_of_plane;
};

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
