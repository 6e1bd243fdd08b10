// The scalar back end: the kernels on plain floats.
#define HUBBLE_SCALAR_LANES

#include "render/cpu/cpu_projector.hpp"
#include "render/cpu/draw-inl.hpp"

namespace hubble {

void draw_piece_scalar(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                       CpuCanvas& canvas) {
  scalar::draw_piece(plan, batch, sources, piece, canvas);
}

void count_piece_scalar(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                        Tallying& tally) {
  scalar::count_piece(plan, batch, sources, piece, tally);
}

}  // namespace hubble
