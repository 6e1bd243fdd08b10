// Draws a piece on a canvas, or counts it. scalar.cpp and simd.cpp compile this for their vectors.
#if defined(HUBBLE_RENDER_CPU_DRAW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_DRAW_INL
#undef HUBBLE_RENDER_CPU_DRAW_INL
#else
#define HUBBLE_RENDER_CPU_DRAW_INL
#endif

#include "core/cancel.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/cpu/points-inl.hpp"
#include "render/cpu/sorting-inl.hpp"
#include "render/cpu/splats-inl.hpp"
#include "render/kernels/census-inl.hpp"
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

// Calls use(sources, piece) for a few of the particles at a time, as the plugins' libraries leave them.
template <class Use>
void pass_through_libraries(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                            Buffer<float>& scratch, Use use) {
  constexpr uint32_t block = 1024;
  if (scratch.empty()) scratch = Buffer<float>(size_t{block} * Copies::columns);
  const Copies copies(scratch.data(), block, batch.columns, sources);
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
    use(copied, Copies::piece(piece, 0, count));
  }
}

inline void draw_piece(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                       CpuCanvas& canvas) {
  const Job& job = plan.job();
  if (piece.needs == presorted) return draw_particles(job, sources, piece, canvas);  // The plugins have had their turn.
  if (piece.is_lump) {
    draw_lump(job, sources, piece, canvas);
  } else if (plan.calls_libraries()) {
    pass_through_libraries(plan, batch, sources, piece, canvas.scratch, [&](const Sources& copied, const Piece& some) {
      draw_particles(job, copied, some, canvas);
    });
  } else if (job.rule != Merge::max || !is_hidden(piece, canvas)) {
    draw_particles(job, sources, piece, canvas);
  }
}

inline void count_particles(const Job& __restrict job, const Sources& __restrict sources, const Piece& piece,
                            SizeCounts& counts) {
  constexpr size_t block = 256;
  int32_t sizes[block + most_lanes];
  for (size_t slot = piece.begin, end = slot + piece.count; slot < end;) {
    size_t kept = 0;
    for (; slot < end && kept < block; slot += Lanes(Floats())) {
      const Counted counted = counted_at(job, sources, piece, slot);
      const M keep = And(counted.keep, FirstN(Floats(), end - slot));
      kept += StoreKept(counted.size, RebindMask(Ints(), keep), Ints(), sizes + kept);
    }
    for (size_t i = 0; i < kept; ++i) ++counts[sizes[i]];
  }
}

inline void count_piece(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                        Tallying& tally) {
  const auto count = [&](const Sources& own, const Piece& some) {
    count_particles(plan.job(), own, some, tally.counts);
  };
  if (!plan.calls_libraries()) return count(sources, piece);
  pass_through_libraries(plan, batch, sources, piece, tally.scratch, count);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
