// The part of a particle that one sheet of a stack holds, for every back end. See render/stack.hpp.
#if defined(HUBBLE_RENDER_SHEETS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_SHEETS_INL
#undef HUBBLE_RENDER_SHEETS_INL
#else
#define HUBBLE_RENDER_SHEETS_INL
#endif

#include "render/kernels/depths-inl.hpp"
#include "render/kernels/smooth-inl.hpp"
#include "render/stack.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// Particles along the stack's axis, in sheets from where the first one begins.
struct Line {
  F center;
  F width;  // See reach_of().
};

// `blur` is the standard deviation of a Gaussian, and `h` the smoothing length. Both are in sheets.
HUBBLE_KERNEL Line line_at(const KernelStack& stack, F center, F blur, F h) {
  // The periodic images of a kernel that is twice as wide as the box already add up to a constant.
  const float widest = stack.wraps ? 2.F * static_cast<float>(stack.sheets) : 1e30F;
  const F width = stack.shape == LineShape::gaussian ? blur
                  : stack.shape == LineShape::sph    ? h
                                                     : all(stack.fixed_width());
  return {center, Min(width, all(widest))};
}

// Of the projected particles at `slot`. It drops those whose place or width is not a number.
HUBBLE_KERNEL Line line_of(const Job& job, const Sources& sources, size_t slot, Points& points) {
  const KernelStack& stack = job.stack;
  F along = stack.is_grid ? points.z : fetch<general>(sources.along, slot);
  if (stack.depths.count > 0) {
    const F height = height_of(Floats(), stack.depths, job.camera, {points.x, points.y, points.z});
    along = planes_before(Floats(), stack.depths, height);
  }
  const F center = Div(Sub(along, all(stack.low)), all(stack.step));
  const F blur = Abs(Mul(fetch<general>(sources.blur, slot), all(1 / stack.step)));
  points.keep = And(points.keep, And(Lt(Abs(center), all(1e30F)), Eq(blur, blur)));
  return line_at(stack, center, blur, points.h);
}

// The sheets that hold the two ends of a line, as if the stack were endless.
HUBBLE_KERNEL F first_sheet_of(const KernelStack& stack, const Line& line) {
  return Floor(NegMulAdd(line.width, all(reach_of(stack.shape)), line.center));
}
HUBBLE_KERNEL F last_sheet_of(const KernelStack& stack, const Line& line) {
  return Floor(MulAdd(line.width, all(reach_of(stack.shape)), line.center));
}

// What is left of a whole number after division by the number of sheets.
HUBBLE_KERNEL F wrapped(const KernelStack& stack, F whole) {
  const F sheets = all(static_cast<float>(stack.sheets));
  return NegMulAdd(Floor(Div(whole, sheets)), sheets, whole);
}

// Formula 7.1.28 of Abramowitz and Stegun's handbook, which is within 3e-7, with the argument in standard deviations.
HUBBLE_KERNEL F gaussian_out_to(F size) {
  const F x = Mul(Min(size, all(reach_of(LineShape::gaussian))), all(0.70710678F));
  F sum = MulAdd(MulAdd(MulAdd(all(4.30638e-5F), x, all(2.765672e-4F)), x, all(1.520143e-4F)), x, all(9.2705272e-3F));
  // The sum is kept without its leading 1 while it is squared, so that small arguments keep their digits.
  sum = Mul(MulAdd(MulAdd(sum, x, all(0.0422820123F)), x, all(0.0705230784F)), x);
  for (int squarings = 0; squarings < 4; ++squarings) sum = Mul(sum, Add(sum, all(2)));
  const F inside = Mul(Div(sum, Add(sum, all(1))), all(0.5F / 0.99993666F));
  return IfThenElse(Lt(size, all(reach_of(LineShape::gaussian))), Min(inside, all(0.5F)), all(0.5F));
}

// The share of a particle that lies between its centre and a place u widths from there. It is negative where u is.
HUBBLE_KERNEL F share_out_to(LineShape shape, F u) {
  const F size = Abs(u);
  switch (shape) {
    case LineShape::ngp: return IfThenElse(Gt(u, all(0)), all(0.5F), all(-0.5F));
    case LineShape::cic: return CopySign(Min(size, all(0.5F)), u);
    case LineShape::tsc: {
      const F left = Max(Sub(all(1), size), all(0));
      return CopySign(NegMulAdd(Mul(left, left), all(0.5F), all(0.5F)), u);
    }
    case LineShape::sph: return mass_out_to(u);
    case LineShape::gaussian: break;
  }
  return CopySign(gaussian_out_to(size), u);
}

// As mass_out_to(), with each part of the spline weighted by its squared distance from the axis.
HUBBLE_KERNEL F spread_out_to(F u) {
  const F t = Max(Sub(all(2), Abs(u)), all(0)), s = Max(Sub(t, all(1)), all(0));
  const F t3 = Mul(Mul(t, t), t), s3 = Mul(Mul(s, s), s);
  const F outer = Mul(Mul(t3, t3), MulAdd(t, MulAdd(t, all(1.F / 280), all(-0.15F / 7)), all(1.F / 30)));
  const F inner = Mul(Mul(s3, s3), MulAdd(s, MulAdd(s, all(1.F / 70), all(-0.3F / 7)), all(1.F / 30)));
  return CopySign(Sub(all(spline_variance), Sub(outer, inner)), u);
}

// Leaves of each particle the part that the stack's sheet holds. The part of a kernel gets the h of a projected kernel
// that is as wide.
HUBBLE_KERNEL void cut_to_sheet(const KernelStack& stack, const Line& line, Points& points) {
  const M is_point = Lt(line.width, all(1e-20F));
  const F per_width = Div(all(1), Max(line.width, all(1e-20F)));
  // A point on the edge between two sheets belongs to the upper one.
  const auto widths_to = [&](F edge) {
    const F distance = Sub(edge, line.center);
    return IfThenElse(is_point, IfThenElse(Gt(distance, all(0)), all(8), all(-8)), Mul(distance, per_width));
  };
  F edge = all(static_cast<float>(stack.sheet)), share = all(0), spread = all(0);
  if (stack.wraps) {
    const F first = first_sheet_of(stack, line);
    edge = Add(first, wrapped(stack, Sub(edge, first)));
  }
  constexpr int most_images = 9;  // That the widest line has in a sheet.
  for (int image = 0; image < most_images; ++image) {
    const F from = widths_to(edge), to = widths_to(Add(edge, all(1)));
    share = Add(share, Sub(share_out_to(stack.shape, to), share_out_to(stack.shape, from)));
    if (stack.shape == LineShape::sph) spread = Add(spread, Sub(spread_out_to(to), spread_out_to(from)));
    edge = Add(edge, all(static_cast<float>(stack.sheets)));
    if (!stack.wraps || AllFalse(Floats(), And(points.keep, Le(edge, last_sheet_of(stack, line))))) break;
  }
  points.keep = And(points.keep, Gt(share, all(0)));
  points.mass = Mul(points.mass, share);
  if (stack.shape != LineShape::sph) return;
  // The limits are for the rim of a kernel, where rounding outweighs both sums.
  const F ratio = Div(spread, Mul(Max(share, all(1e-20F)), all(2 * spline_variance)));
  points.h = Mul(points.h, Sqrt(Min(Max(ratio, all(0.01F)), all(1.06F))));
}

// As project_points(), and then cut to the sheet if the job has a stack. The pieces of cubes and grids all need
// `general`.
template <uint32_t needs>
HUBBLE_KERNEL Points project_into_sheet(const Job& job, const Sources& sources, const Piece& piece, size_t slot) {
  Points points = project_points<needs>(job, sources, piece, slot);
  if ((needs & general) != 0 && job.stack.sheets > 0) {
    const Line line = line_of(job, sources, slot, points);
    cut_to_sheet(job.stack, line, points);
  }
  return points;
}

// The same for a piece that is `presorted`: its sources are already in the picture, and in sheets along the axis.
HUBBLE_KERNEL Points presorted_points(const Job& job, const Sources& sources, const Piece& piece, size_t slot) {
  const auto read = [slot](const KernelField& source) { return fetch<0>(source, slot); };
  Points points{read(sources.position[0]),
                read(sources.position[1]),
                read(sources.position[2]),
                read(sources.h),
                read(sources.mass),
                read(sources.value),
                FirstN(Floats(), piece.begin + piece.count - slot)};
  if (job.stack.shape != LineShape::ngp)  // Points were sorted into the one sheet that holds them.
    cut_to_sheet(job.stack, line_at(job.stack, read(sources.along), read(sources.blur), points.h), points);
  return points;
}

// The columns, or the rows, of a grid among which ngp, cic or tsc shares a particle. Those outside it get no share.
template <int taps>
struct MeshLine {
  I cell[taps];
  F share[taps];

  HUBBLE_KERNEL MeshLine(const KernelStack& stack, F center) {
    constexpr auto shape = static_cast<LineShape>(taps - 1);
    F at = Floor(Sub(center, all(reach_of(shape)))), before = all(-0.5F);
    for (int i = 0; i < taps; ++i) {
      const F own = stack.wraps ? wrapped(stack, at) : at;
      const M is_inside = And(Ge(own, all(0)), Lt(own, all(static_cast<float>(stack.sheets))));
      at = Add(at, all(1));
      const F up_to = i + 1 < taps ? share_out_to(shape, Sub(at, center)) : all(0.5F);
      cell[i] = Truncate(IfThenElseZero(is_inside, own));
      share[i] = IfThenElseZero(is_inside, Sub(up_to, before));
      before = up_to;
    }
  }
};

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
