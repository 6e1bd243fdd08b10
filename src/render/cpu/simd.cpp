// The SIMD back end: Highway compiles this file once for each instruction set, and picks the best at run time.
#include "render/cpu/cpu_projector.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/draw-inl.hpp"

#if HWY_ONCE
namespace hubble {

HWY_EXPORT(draw_piece);
HWY_EXPORT(count_piece);

void draw_piece_simd(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                     CpuCanvas& canvas) {
  HWY_DYNAMIC_DISPATCH(draw_piece)(plan, batch, sources, piece, canvas);
}

void count_piece_simd(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                      Tallying& tally) {
  HWY_DYNAMIC_DISPATCH(count_piece)(plan, batch, sources, piece, tally);
}

}  // namespace hubble
#endif
