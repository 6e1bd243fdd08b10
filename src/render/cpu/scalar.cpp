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

std::optional<Projected> project_particle(const Plan& plan, const Batch& batch, const Sources& sources,
                                          const Piece& piece, uint32_t slot, Buffer<float>& scratch) {
  std::optional<Projected> projected;
  const auto project = [&](const Sources& own, const Piece& some, uint32_t at) {
    const scalar::Points point = scalar::project_points<scalar::anything>(plan.job(), own, some, at);
    if (point.keep) projected = {point.x, point.y, point.z, point.h, point.mass};
  };
  if (!plan.calls_libraries()) {
    project(sources, piece, slot);
    return projected;
  }
  Piece one = piece;
  one.begin = slot;
  one.count = 1;
  scalar::pass_through_libraries(plan, batch, sources, one, scratch,
                                 [&](const Sources& copied, const Piece& some) { project(copied, some, some.begin); });
  return projected;
}

}  // namespace hubble
