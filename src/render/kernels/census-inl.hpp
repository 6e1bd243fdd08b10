// Which particles a census counts, and in which class of size, for every back end.
#if defined(HUBBLE_RENDER_CENSUS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CENSUS_INL
#undef HUBBLE_RENDER_CENSUS_INL
#else
#define HUBBLE_RENDER_CENSUS_INL
#endif

#include "render/kernels/sheets-inl.hpp"
#include "render/size_classes.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

struct Counted {
  I size;  // See SizeClasses.
  M keep;
};

// A particle counts if it passes the cuts, its centre is in the picture, and it reaches the plane of a slice or a sheet
// of a stack. Its mass and its value do not matter, so all passes of a layer have one census.
HUBBLE_KERNEL Counted counted_at(const Job& job, const Sources& sources, const Piece& piece, size_t slot) {
  Points points = project_points<anything | geometry_only>(job, sources, piece, slot);
  if (job.is_in_plane) points.keep = And(points.keep, Lt(Abs(points.z), Add(points.h, points.h)));
  if (const KernelStack& stack = job.stack; stack.sheets > 0 && !stack.wraps) {
    const Line line = line_of(job, sources, slot, points);
    const M begins_before_end = Lt(first_sheet_of(stack, line), all(static_cast<float>(stack.sheets)));
    points.keep = And(points.keep, And(begins_before_end, Ge(last_sheet_of(stack, line), all(0))));
  }
  constexpr float in_first_class = SizeClasses::least_h_of(0);
  const F h = Min(Max(points.h, all(in_first_class)), all(SizeClasses::largest_h));
  return {Sub(ShiftRight<SizeClasses::dropped_bits>(BitCast(Ints(), h)), Set(Ints(), SizeClasses::bias)),
          in_picture(job.camera, points)};
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
