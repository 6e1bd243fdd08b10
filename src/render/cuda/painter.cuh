// Draws separable footprints on a GPU: on the block's tile where that holds them, and else on the canvas.
#pragma once

#include "render/cuda/round.cuh"
#include "render/cuda/splat_tile.cuh"

namespace hubble::cuda {

// Gives a wide splat the shares of its own footprint, within a warp's wider one. Else its tails, and so the rim of a
// mean, would depend on its neighbours in memory. No splat needs fewer than `fewest` pixels.
template <int taps, int fewest = 4>
__device__ void fold_tails(float h, float (&shares)[taps]) {
#pragma unroll
  for (int low = 0, high = taps - 1; high - low >= fewest; ++low, --high) {
    if (h > device::widest_for(high - low - 1)) continue;
    shares[low + 1] += shares[low];
    shares[high - 1] += shares[high];
    shares[low] = shares[high] = 0;
  }
}

// Adds a footprint to the canvas itself, by calling add(a cell's index, its share).
template <int taps, class Add>
__device__ void add_to_grid(const Level& grid, int column, int row, const float (&across)[taps],
                            const float (&along)[taps], Add add) {
#pragma unroll 1
  for (int j = 0; j < taps; ++j) {
    float share = along[0];
#pragma unroll
    for (int k = 1; k < taps; ++k) share = j == k ? along[k] : share;  // Indexing would move the array to memory.
    if (share == 0) continue;
#pragma unroll
    for (int i = 0; i < taps; ++i) {
      if (share * across[i] != 0) add(grid.index(column + i, row + j), share * across[i]);
    }
  }
}

// Within a unit of the last place, in one instruction. The number must be normal.
inline __device__ float quick_inverse(float number) {
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(number));
  return inverse;
}

// `turn` is a number that seeds a rule's dither, such as a slot.
template <class Rule>
class Painter {
 public:
  using Cell = typename Rule::Cell;

  __device__ Painter(const Rule& rule, Cell* cells, const TileLayout& layout, const Pyramid& pyramid)
      : rule_(rule), cells_(cells), own_copy_(layout.own_copy()), layout_(layout), pyramid_(pyramid) {}

  // A splat that so few pixels of the picture itself hold.
  template <int taps>
  __device__ void add_narrow(const device::Splats& splat, uint32_t turn) const {
    add<taps>({splat.x, splat.y, splat.h}, layout_.of_picture(), rule_.mark(splat.amount, splat.value, 0, turn));
  }

  // The whole warp calls this. It takes the footprint that holds its widest splat, so that it does not split.
  __device__ void add_wide(const device::Splats& splat, uint32_t turn) const {
    const device::Placed placed = device::place(splat.x, splat.y, splat.h);
    const bool six_will_do = __all_sync(whole_warp, placed.h <= device::widest_for(6)) != 0;
    if (!splat.keep) return;
    const typename Rule::Mark mark = rule_.mark(splat.amount, splat.value, 0, turn);
    if (six_will_do) return add<6>(placed, layout_.on(placed.level), mark);
    add<8>(placed, layout_.on(placed.level), mark);
  }

 private:
  template <int taps>
  __device__ void add(const device::Placed& placed, const Strips& in_memory, const typename Rule::Mark& mark) const {
    float across[taps], along[taps];
    const float per_h = quick_inverse(placed.h);
    const int column = device::spread_over<taps>(placed.x, per_h, across);
    const int row = device::spread_over<taps>(placed.y, per_h, along);
    fold_tails(placed.h, across);
    fold_tails(placed.h, along);
    const Strips strips = in_memory;
    const int own_column = column - strips.left, own_row = row - strips.bottom;
    if (!(strips.holds(own_column, own_row, taps) & rule_.suits_tile(mark))) {
      add_to_grid(pyramid_.level[placed.level], column, row, across, along,
                  [&](int cell, float share) { rule_.add(cell, mark, share); });
    } else if constexpr (taps == strip_width) {
      add_in_turn(cells_, strips, own_column, own_row, across, along, mark, rule_);
    } else {
#pragma unroll
      for (int i = 0; i < taps; ++i) {
        Cell* line = cells_ + own_copy_ + strips.index(own_column + i, own_row);
#pragma unroll
        for (int j = 0; j < taps; ++j) rule_.add(line + j * strip_width, mark, across[i], along[j]);
      }
    }
  }

  const Rule& rule_;
  Cell* cells_;
  int own_copy_;
  const TileLayout& layout_;
  const Pyramid& pyramid_;
};

}  // namespace hubble::cuda
