// The scalar and SIMD back ends. Each thread draws whole pieces on a canvas of its own.
#pragma once

#include <optional>
#include <vector>

#include "render/cpu/canvas.hpp"
#include "render/cpu/sheets.hpp"
#include "render/projector.hpp"

namespace hubble {

void draw_piece_scalar(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                       CpuCanvas& canvas);
void draw_piece_simd(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                     CpuCanvas& canvas);

// What one thread counts with.
struct alignas(64) Tallying {
  SizeCounts counts{};
  Buffer<float> scratch;  // For plugin libraries.
};

void count_piece_scalar(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                        Tallying& tally);
void count_piece_simd(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                      Tallying& tally);

Sources host_sources(const Batch& batch);

// A particle in the picture, as project_points() gives it.
struct Projected {
  float x, y, z, h, amount;
};

// One of a piece's particles, unless a cut, the slab or a plugin drops it.
std::optional<Projected> project_particle(const Plan& plan, const Batch& batch, const Sources& sources,
                                          const Piece& piece, uint32_t slot, Buffer<float>& scratch);

class CpuProjector final : public Projector {
 public:
  explicit CpuProjector(bool with_simd, int ranks_on_node = 1);

  std::string prepare(const Plan& /*plan*/, std::span<const Batch> /*batches*/) override { return {}; }
  // Many threads may call it at once, each with a single piece.
  SizeCounts count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) override;
  void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) override;

  // The same in steps, for particles that come and go: begin() says how many threads may then call draw_on().
  // For a stack, end_round() must be called now and then, while no thread draws. It returns how many more particles may
  // come before the next call.
  int begin(const Plan& plan, double particles);
  void draw_on(int thread, const Plan& plan, const Batch& batch);
  size_t end_round(const Plan& plan, ValueMap& map);
  void end(const Plan& plan, ValueMap& map);

 private:
  int count_threads(const Job& job, double particles);
  void prepare_canvases(const Job& job, float* map);

  DrawPiece draw_piece_;
  decltype(&count_piece_scalar) count_piece_;
  int ranks_on_node_;
  std::vector<CpuCanvas> canvases_;
  SheetDrawer sheets_;
  int threads_ = 0;
  bool are_blank_ = true;
  size_t affordable_bytes_ = 0;
};

}  // namespace hubble
