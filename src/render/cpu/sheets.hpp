// Draws the sheets of a stack from the particles that the threads have sorted. That happens in *rounds*, so that the
// sorted copies take a bounded amount of memory however many particles there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "render/cpu/canvas.hpp"
#include "render/value_map.hpp"

namespace hubble {

using DrawPiece = void (*)(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece,
                           CpuCanvas& canvas);

class SheetDrawer {
 public:
  SheetDrawer() = default;
  SheetDrawer(DrawPiece draw_piece, int sheets) : draw_piece_(draw_piece), is_written_(sheets) {}

  // Adds the canvases' sorted particles to the map, and clears them. Each canvas has a thread.
  void draw_round(const Plan& plan, std::span<CpuCanvas> canvases, ValueMap& map);
  // Writes the sheets that no particle has reached.
  void finish(const Plan& plan, ValueMap& map) const;

 private:
  DrawPiece draw_piece_ = nullptr;
  std::vector<uint8_t> is_written_;  // Until then, what the map holds for a sheet is unspecified.
};

}  // namespace hubble
