// Draws a piece on a canvas. scalar.cpp and simd.cpp compile this for their vectors.
#if defined(HUBBLE_RENDER_CPU_DRAW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_DRAW_INL
#undef HUBBLE_RENDER_CPU_DRAW_INL
#else
#define HUBBLE_RENDER_CPU_DRAW_INL
#endif

#include "core/cancel.hpp"
#include "render/cpu/points-inl.hpp"
#include "render/cpu/sorting-inl.hpp"
#include "render/cpu/splats-inl.hpp"
#include "render/kernels/copies-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

inline void draw_particles(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  if (job.stack.sheets > 0 && piece.needs != presorted) {
    sort_particles(job, sources, piece, canvas.sorted);
  } else if (job.is_smooth) {
    draw_splats(job, sources, piece, canvas);
  } else if (piece.needs == presorted) {
    draw_presorted_points(job, sources, piece, canvas);
  } else {
    draw_points(job, sources, piece, canvas);
  }
}

inline void draw_through_libraries(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                                   CpuCanvas& canvas) {
  constexpr uint32_t block = 1024;
  if (canvas.scratch.empty()) canvas.scratch = Buffer<float>(size_t{block} * Copies::columns);
  const Copies copies(canvas.scratch.data(), block, batch.columns, sources);
  const Sources copied = copies.sources(plan.job());
  for (uint32_t done = 0; done < piece.count; done += block) {
    cancellation_point();  // A library may be very slow.
    const uint32_t count = std::min(block, piece.count - done);
    for (size_t i = 0; i < count; i += Lanes(Floats()))
      copy_points(plan.job(), sources, piece, piece.begin + done + i, copies, i);
    if (Lanes(Floats()) == 1) {
      plan.plugins().apply_scalar(copies.batch(count));
    } else {
      plan.plugins().apply(copies.batch(count));
    }
    draw_particles(plan.job(), copied, Copies::piece(piece, 0, count), canvas);
  }
}

inline void draw_piece(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                       CpuCanvas& canvas) {
  const Job& job = plan.job();
  if (piece.needs == presorted) return draw_particles(job, sources, piece, canvas);  // The plugins have had their turn.
  if (piece.is_lump) {
    draw_lump(job, sources, piece, canvas);
  } else if (plan.calls_libraries()) {
    draw_through_libraries(plan, batch, sources, piece, canvas);
  } else if (job.rule != Merge::max || !is_hidden(piece, canvas)) {
    draw_particles(job, sources, piece, canvas);
  }
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
