// A pixel shows the particles' kernels integrated along its line of sight: a surface density, or a quantity's mean.
#if defined(HUBBLE_RENDER_MODES_PROJECT) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_MODES_PROJECT
#undef HUBBLE_RENDER_MODES_PROJECT
#else
#define HUBBLE_RENDER_MODES_PROJECT
#endif

#include "render/modes/definition-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// The whole kernel, seen from afar.
struct ProjectedKernel {
  static constexpr bool is_smooth = true;
  static constexpr bool is_in_plane = false;
  static constexpr bool holds_whole_mass = true;
  static constexpr float narrowest = 1;

  static HUBBLE_KERNEL F shape(Splats& splats, F /*z*/) { return Add(splats.h, splats.h); }

  static HUBBLE_KERNEL float own_h2(float h2, float /*height*/) { return h2; }

  // The spline's integral along z, within 0.23% everywhere: t^3.5 times a least-squares polynomial in t = 1 - q^2/4.
  static HUBBLE_KERNEL F profile(F q2, float /*height2*/) {
    const F t = Max(NegMulAdd(q2, all(0.25F), all(1)), all(0));
    F sum = MulAdd(MulAdd(MulAdd(all(-1.292002F), t, all(3.508971F)), t, all(-3.249974F)), t, all(1.45776F));
    sum = MulAdd(MulAdd(MulAdd(sum, t, all(-0.2118023F)), t, all(0.1187437F)), t, all(0.1450893F));
    return Mul(Mul(sum, Sqrt(t)), Mul(t, Mul(t, t)));
  }

  static HUBBLE_KERNEL float integral(float /*height*/) { return 1.000064F; }
};

template <>
struct ModeDefinition<Mode::project> {
  static constexpr std::string_view name = "project";
  static constexpr uint32_t reads = HUBBLE_MASS | HUBBLE_H;
  using Footprint = ProjectedKernel;
  static constexpr Recipe plain{Merge::sum, 1, finish_total};
  static constexpr Recipe of_quantity{Merge::sum, 2, finish_mean};
  static constexpr bool is_column = true;
  static constexpr Pick pick = Pick::heaviest_depth;
};

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
