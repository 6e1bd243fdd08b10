// From stored particles to the picture, for every back end. See core/lanes-inl.hpp.
#if defined(HUBBLE_RENDER_TRANSFORM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_TRANSFORM_INL
#undef HUBBLE_RENDER_TRANSFORM_INL
#else
#define HUBBLE_RENDER_TRANSFORM_INL
#endif

#include "core/lanes-inl.hpp"
#include "plugin/stages-inl.hpp"
#include "render/camera/geometry-inl.hpp"
#include "render/job.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

using F = Vec<Floats>;
using I = Vec<Ints>;
using M = Mask<Floats>;

inline constexpr uint32_t any_geometry = rotation | wrapping | depth_cut | perspective;
inline constexpr uint32_t staged_geometry = any_geometry | staging;
inline constexpr uint32_t anything = staged_geometry | general;

// A vector of particles. The compiler drops whatever its user does not read.
struct Points {
  F x, y, z;
  F h;
  F mass;
  F value;
  M keep;
};

HUBBLE_KERNEL F all(float value) { return Set(Floats(), value); }

// A GPU's compiler cannot tell by itself that a column lies in global memory, and never changes.
HUBBLE_KERNEL F load_column(const float* column, size_t slot) {
#ifdef __CUDA_ARCH__
  return __ldg(column + slot);
#else
  return LoadU(Floats(), column + slot);
#endif
}

// Outside `general`, a source is one stored column or a constant.
template <uint32_t needs>
HUBBLE_KERNEL F fetch(const KernelField& source, size_t slot) {
  if constexpr ((needs & general) == 0) {
    return source.terms != 0 ? load_column(source.column[0], slot) : all(source.offset);
  } else {
    F sum = all(source.offset);
    for (int i = 0; i < source.terms; ++i)
      sum = MulAdd(all(source.factor[i]), load_column(source.column[i], slot), sum);
    return sum;
  }
}

HUBBLE_KERNEL M passes(const Filter& filter, size_t slot) {
  const F value = fetch<general>(filter.source, slot), low = all(filter.low), high = all(filter.high);
  return filter.outside ? Or(Lt(value, low), Gt(value, high)) : And(Ge(value, low), Le(value, high));
}

HUBBLE_KERNEL void apply_filters(const Sources& sources, const Piece& piece, size_t slot, Points& points) {
  if ((piece.needs & filtering) == 0) return;
  for (int i = 0; i < sources.filter_count; ++i) points.keep = And(points.keep, passes(sources.filters[i], slot));
}

// The wrapped offset from the centre. The large parts cancel exactly before the small ones are added, so a zoom keeps
// the file's precision wherever the centre lies.
template <uint32_t needs>
HUBBLE_KERNEL F offset_along(int axis, const Period& box, const Sources& sources, const Piece& piece, size_t slot) {
  F position = (needs & general) != 0 ? fetch<needs>(sources.position[axis], slot)
                                      : load_column(sources.position[axis].column[0], slot);
  F low = all(piece.center_low[axis]);
  if ((needs & wrapping) != 0 && (piece.needs & wrapping) != 0 && box.high[axis] > 0) {
    const F period = all(box.high[axis]);
    const F periods = Div(Sub(position, all(piece.center[axis])), period), whole = Floor(periods);
    const F turns = Add(whole, IfThenElseZero(Ge(Sub(periods, whole), all(0.5F)), all(1)));
    position = NegMulAdd(turns, period, position);
    low = MulAdd(turns, all(box.low[axis]), low);
  }
  if ((needs & general) != 0 && (piece.needs & residuals) != 0)
    low = Sub(low, fetch<needs>(sources.residual[axis], slot));
  return Sub(Sub(position, all(piece.center[axis])), low);
}

// The particles at `slot`, as offsets from the centre in the file's units and axes.
template <uint32_t needs>
HUBBLE_KERNEL Points load_points(const Period& period, const Sources& sources, const Piece& piece, size_t slot) {
  Points points{offset_along<needs>(0, period, sources, piece, slot),
                offset_along<needs>(1, period, sources, piece, slot),
                offset_along<needs>(2, period, sources, piece, slot),
                fetch<needs>(sources.h, slot),
                fetch<needs>(sources.mass, slot),
                fetch<needs>(sources.value, slot),
                FirstN(Floats(), Lanes(Floats()))};
  if constexpr ((needs & general) != 0) apply_filters(sources, piece, slot, points);
  return points;
}

template <uint32_t needs>
HUBBLE_KERNEL void stage_points(const Job& job, const Sources& sources, size_t slot, Points& points) {
  F density = points.value, vx = all(0), vy = vx, vz = vx;
  plugin::Stages const& stages = job.stages;
  if ((needs & general) != 0 && stages.has_spin) {
    vx = fetch<needs>(sources.velocity[0], slot);
    vy = fetch<needs>(sources.velocity[1], slot);
    vz = fetch<needs>(sources.velocity[2], slot);
  }
  points.keep = And(points.keep, apply_stages(Floats(), stages, points.x, points.y, points.z, points.h, points.mass,
                                              density, points.value, vx, vy, vz));
  if (!job.of_quantity) points.value = density;
}

// The particles at `slot` in the picture: x and y from its lower left corner, z and h in pixels, and the mass
// with its weight.
template <uint32_t needs>
HUBBLE_KERNEL Points project_points(const Job& job, const Sources& sources, const Piece& piece, size_t slot) {
  const KernelCamera& camera = job.camera;
  Points points = load_points<needs>(job.period, sources, piece, slot);
  if constexpr ((needs & staging) != 0) {
    if (job.staged) stage_points<needs>(job, sources, slot, points);
    points.x = Add(points.x, all(piece.shift[0]));
    points.y = Add(points.y, all(piece.shift[1]));
    points.z = Add(points.z, all(piece.shift[2]));
  }
  if constexpr ((needs & general) != 0) {
    points.mass = Mul(points.mass, fetch<needs>(sources.weight, slot));
    points.keep = And(points.keep, Eq(points.h, points.h));
    if constexpr ((needs & geometry_only) == 0)
      points.keep = And(points.keep, And(Eq(points.mass, points.mass), Eq(points.value, points.value)));
  }

  const bool in_perspective = (needs & perspective) != 0 && camera.eye > 0;
  // Parallel rays need only a move from the screen to the picture, which the turn takes in.
  // The middle is worked out on both paths, since only then does the compiler lift it out of the caller's loop.
  const float middle_x = camera.middle_x(), middle_y = camera.middle_y();
  const float plus_x = in_perspective ? 0 : middle_x, plus_y = in_perspective ? 0 : middle_y;
  Triple<Floats> at =
      screen_of<(needs & rotation) != 0>(Floats(), camera, {points.x, points.y, points.z}, plus_x, plus_y);
  points.h = Min(Max(Mul(points.h, all(camera.per_length)), all(job.least_h)), all(job.most_h));
  if constexpr ((needs & depth_cut) != 0) points.keep = And(points.keep, is_in_slab(Floats(), camera, at.z));
  if (in_perspective) {
    const F scale = magnification_at(Floats(), camera, at.z);
    at = picture_of(Floats(), camera, at, scale);
    points.h = Mul(points.h, scale);
    points.mass = Mul(points.mass, Mul(scale, scale));
  }
  points.x = at.x;
  points.y = at.y;
  points.z = at.z;
  return points;
}

// Those that are kept and fall in the picture. Its left and lower edges belong to it even after rounding, so that a
// lattice that starts on the face of a box loses no plane.
HUBBLE_KERNEL M in_picture(const KernelCamera& camera, const Points& points) {
  const auto width = static_cast<float>(camera.width), height = static_cast<float>(camera.height);
  const M across = And(Gt(points.x, all(-0x1p-22F * width)), Lt(points.x, all(width)));
  const M along = And(Gt(points.y, all(-0x1p-22F * height)), Lt(points.y, all(height)));
  return And(points.keep, And(across, along));
}

// Of particles in the picture, where truncating is the floor.
HUBBLE_KERNEL I pixel_index(const KernelCamera& camera, const Points& points) {
  return Add(Mul(Truncate(points.y), Set(Ints(), camera.width)), Truncate(points.x));
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
