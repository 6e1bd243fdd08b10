// What the built-in stages do to particles in registers, on every back end. See core/lanes-inl.hpp.
#if defined(HUBBLE_PLUGIN_STAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_PLUGIN_STAGES_INL
#undef HUBBLE_PLUGIN_STAGES_INL
#else
#define HUBBLE_PLUGIN_STAGES_INL
#endif

#include "core/lanes-inl.hpp"
#include "plugin/stages.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

template <class D, class V>
HUBBLE_KERNEL V in_chart(D d, const plugin::Chart& chart, int axis, V offset) {
  return MulAdd(offset, Set(d, chart.scale), Set(d, chart.shift[axis]));
}

// A row times the conformal vector (x, y, z, 1, far).
template <class D, class V>
HUBBLE_KERNEL V conformal_dot(D d, const float (&row)[5], V x, V y, V z, V far) {
  const V linear = MulAdd(Set(d, row[0]), x, MulAdd(Set(d, row[1]), y, MulAdd(Set(d, row[2]), z, Set(d, row[3]))));
  return MulAdd(Set(d, row[4]), far, linear);
}

template <class D, class V>
HUBBLE_KERNEL Mask<D> passes_cut(D d, const plugin::Cut& cut, V x, V y, V z) {
  const V a = in_chart(d, cut.chart, 0, x), b = in_chart(d, cut.chart, 1, y), c = in_chart(d, cut.chart, 2, z);
  const V far = Mul(Set(d, 0.5F), MulAdd(a, a, MulAdd(b, b, Mul(c, c))));
  return Gt(conformal_dot(d, cut.side, a, b, c, far), Zero(d));
}

template <class D, class V>
HUBBLE_KERNEL V spin_value(D d, const plugin::Spin& spin, V x, V y, V z, V vx, V vy, V vz) {
  const V a = Sub(x, Set(d, spin.center[0])), b = Sub(y, Set(d, spin.center[1])), c = Sub(z, Set(d, spin.center[2]));
  const V jx = MulSub(b, vz, Mul(c, vy)), jy = MulSub(c, vx, Mul(a, vz)), jz = MulSub(a, vy, Mul(b, vx));
  const V along = MulAdd(Set(d, spin.axis[0]), jx, MulAdd(Set(d, spin.axis[1]), jy, Mul(Set(d, spin.axis[2]), jz)));
  if (!spin.cosine) return along;
  const V most = Max(Abs(jx), Max(Abs(jy), Abs(jz)));  // Dividing by it keeps the squares in range.
  const V unit = Div(Set(d, 1.F), most);
  const V p = Mul(jx, unit), q = Mul(jy, unit), r = Mul(jz, unit);
  const V cosine = Div(Mul(along, unit), Sqrt(MulAdd(p, p, MulAdd(q, q, Mul(r, r)))));
  return IfThenElseZero(Gt(most, Set(d, 1e-37F)), cosine);
}

// Moves spheres of radius 2h, and returns those that stay clear of the pole.
template <class D, class V>
HUBBLE_KERNEL Mask<D> apply_warp(D d, const plugin::Warp& warp, V& x, V& y, V& z, V& h, V& mass, V& density) {
  const V a = in_chart(d, warp.chart, 0, x), b = in_chart(d, warp.chart, 1, y), c = in_chart(d, warp.chart, 2, z);
  const V r = Mul(h, Set(d, 2 * warp.chart.scale)), r2 = Mul(r, r);
  const V far = Mul(Set(d, 0.5F), Sub(MulAdd(a, a, MulAdd(b, b, Mul(c, c))), r2));
  const V w = conformal_dot(d, warp.rows[3], a, b, c, far);
  const V stretch = Div(Set(d, 1.F), w);
  x = Mul(conformal_dot(d, warp.rows[0], a, b, c, far), stretch);
  y = Mul(conformal_dot(d, warp.rows[1], a, b, c, far), stretch);
  z = Mul(conformal_dot(d, warp.rows[2], a, b, c, far), stretch);
  h = Mul(h, stretch);
  density = Mul(Mul(density, w), Mul(w, w));

  // w = k (distance^2 - r^2), so (r / distance)^2 = k r^2 / (w + k r^2).
  constexpr float start = plugin::fade_start, end = plugin::fade_end;
  const V k_r2 = Mul(Set(d, 0.5F * warp.rows[3][4]), r2);
  const Mask<D> fades = Gt(Mul(k_r2, Set(d, 1 / (start * start) - 1)), w);
  if (!AllFalse(d, fades)) {
    const V nearness = Sqrt(Div(k_r2, Add(w, k_r2)));
    mass = IfThenElse(fades, Mul(mass, Mul(Sub(Set(d, end), nearness), Set(d, 1 / (end - start)))), mass);
  }
  return Gt(w, Mul(k_r2, Set(d, 1 / (end * end) - 1)));
}

template <class D, class V>
HUBBLE_KERNEL void apply_glass(D d, const plugin::Glass& glass, V& x, V& y, V& z, V& h, V& density) {
  const auto& [right, up] = glass.axes;
  const V a = Sub(x, Set(d, glass.focus[0])), b = Sub(y, Set(d, glass.focus[1])), c = Sub(z, Set(d, glass.focus[2]));
  const V p = MulAdd(Set(d, right[0]), a, MulAdd(Set(d, right[1]), b, Mul(Set(d, right[2]), c)));
  const V q = MulAdd(Set(d, up[0]), a, MulAdd(Set(d, up[1]), b, Mul(Set(d, up[2]), c)));
  const V across = Mul(p, Set(d, glass.per_radius)), along = Mul(q, Set(d, glass.per_radius));
  const V one = Set(d, 1.F), u2 = MulAdd(across, across, Mul(along, along));
  const Mask<D> under = Lt(u2, one);
  if (AllFalse(d, under)) return;

  const V least = Set(d, glass.least), rise = Mul(Set(d, 1 - glass.least), u2);
  const V w2 = IfThenElse(under, MulAdd(rise, Sub(Set(d, 2.F), u2), least), one);
  const V stretch = Div(one, Sqrt(w2)), more_p = Mul(Sub(stretch, one), p), more_q = Mul(Sub(stretch, one), q);
  x = MulAdd(Set(d, right[0]), more_p, MulAdd(Set(d, up[0]), more_q, x));
  y = MulAdd(Set(d, right[1]), more_p, MulAdd(Set(d, up[1]), more_q, y));
  z = MulAdd(Set(d, right[2]), more_p, MulAdd(Set(d, up[2]), more_q, z));
  h = Mul(h, stretch);
  // Areas grow by 1 / w around the line, and by the slope of u / w away from it.
  density = IfThenElse(under, Mul(density, Div(Mul(w2, w2), MulAdd(rise, u2, least))), density);
}

// Returns the particles to keep; the others hold any values, NaN among them. x, y and z are offsets from the view's
// centre. Pass h = 0 for points. Velocities are read, and the value is written, only if stages.has_spin.
template <class D, class V>
HUBBLE_KERNEL Mask<D> apply_stages(D d, const plugin::Stages& stages, V& x, V& y, V& z, V& h, V& mass, V& density,
                                   V& value, V vx, V vy, V vz) {
  static_assert(plugin::Stages::most_cuts == 2);  // Constant indices keep a CUDA kernel's arguments out of its stack.
  Mask<D> keep = FirstN(d, Lanes(d));
  if (stages.cut_count > 0) keep = passes_cut(d, stages.cuts[0], x, y, z);
  if (stages.cut_count > 1) keep = And(keep, passes_cut(d, stages.cuts[1], x, y, z));
  if (stages.has_spin) value = spin_value(d, stages.spin, x, y, z, vx, vy, vz);
  if (stages.has_warp) keep = And(keep, apply_warp(d, stages.warp, x, y, z, h, mass, density));
  if (stages.has_glass) apply_glass(d, stages.glass, x, y, z, h, density);
  return keep;
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
