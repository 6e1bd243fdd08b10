// Writes the copies of particles that a plugin library works on, for every back end.
#if defined(HUBBLE_RENDER_COPIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_COPIES_INL
#undef HUBBLE_RENDER_COPIES_INL
#else
#define HUBBLE_RENDER_COPIES_INL
#endif

#include "render/copies.hpp"
#include "render/kernels/transform-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

HUBBLE_KERNEL void copy_points(const Job& job, const Sources& sources, const Piece& piece, size_t slot,
                               const Copies& copies, size_t place) {
  const Points points = load_points<anything>(job.period, sources, piece, slot);
  const F columns[Copies::columns] = {points.x,
                                      points.y,
                                      points.z,
                                      points.h,
                                      points.mass,
                                      fetch<general>(sources.density, slot),
                                      points.value,
                                      IfThenElseZero(points.keep, all(1)),
                                      fetch<general>(sources.velocity[0], slot),
                                      fetch<general>(sources.velocity[1], slot),
                                      fetch<general>(sources.velocity[2], slot),
                                      fetch<general>(sources.weight, slot),
                                      fetch<general>(sources.along, slot),
                                      fetch<general>(sources.blur, slot)};
  for (int c = 0; c < Copies::columns; ++c) {
    if (copies.has(c)) StoreU(columns[c], Floats(), copies.column(c) + place);
  }
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
