// The pixels that a piece's splats can reach on the levels of the pyramid, kept in shared memory while its block draws.
//
// Each level's pixels lie in *strips* that are eight wide. A cell's bank then follows from its column modulo 8 and its
// row modulo 4. A footprint of 8 x 8 covers every bank wherever it lies, so the threads of a warp can each begin at a
// bank of their own, and never meet.
#pragma once

#include "render/cuda/tile.cuh"
#include "render/kernels/smooth-inl.hpp"

namespace hubble::cuda {

inline constexpr int strip_width = 8, rows_of_banks = 4;

// A rectangle of one level, and the cell of the tile where it starts. It is empty if it did not fit.
struct alignas(16) Strips {
  int left = 0, bottom = 0;
  int width = 0, height = 0;  // Multiples of strip_width and rows_of_banks.
  int first = 0;

  __device__ int area() const { return width * height; }
  // Columns and rows count from its corner.
  __device__ bool holds(int column, int row, int side) const {
    return (column | row | (width - side - column) | (height - side - row)) >= 0;
  }
  __device__ int index(int column, int row) const {
    return first + (column & -strip_width) * height + row * strip_width + (column & (strip_width - 1));
  }
};

// Where a piece has its strips. One thread lays it out for the block.
class TileLayout {
 public:
  // `narrowest` is the least share of its particle's h that a splat is likely to have.
  __device__ void lay_out(const Piece& piece, const Level& picture, float narrowest, int capacity) {
    const auto placed = [](float h) { return device::place(0, 0, device::drawn_h(h)); };
    const device::Placed widest = placed(piece.most_h);
    first_level_ = max(placed(narrowest * piece.least_h).level, widest.level + 1 - most_levels);
    levels_ = max(widest.level + 1 - first_level_, 0);
    const int margin = widest.level > 0 || widest.h > device::widest_for(2) ? 4 : 1;
    area_ = 0;
    for (int i = 0; i < levels_; ++i) {
      const Strips strips = around(piece.centers, picture, min(first_level_ + i, 30), margin);
      strips_[i] = strips.area() <= capacity - area_ ? strips : Strips{};
      area_ += strips_[i].area();
    }
    strips_[most_levels] = {};
    of_picture_ = on(0);
    // A warp's narrow footprints meet less often in several copies of a small tile.
    const int room = min(capacity, static_cast<int>(piece.count / 4));
    for (copies_ = 1; copies_ < warpSize && 2 * copies_ * copy_length() <= room;) copies_ *= 2;
  }

  __device__ const Strips& on(int level) const {
    return strips_[static_cast<unsigned>(level - first_level_) < levels_ ? level - first_level_ : most_levels];
  }
  __device__ const Strips& of_picture() const { return of_picture_; }
  __device__ int own_copy() const { return static_cast<int>(threadIdx.x & (copies_ - 1)) * copy_length(); }

  template <class Cell>
  __device__ void clear(Cell* cells) const {
    for (int i = threadIdx.x, end = copies_ * copy_length() - 1; i < end; i += block_threads) cells[i] = {};
  }

  template <class Rule>
  __device__ void flush(const typename Rule::Cell* cells, const Rule& rule, const Pyramid& pyramid) const {
    for (int level = 0; level < levels_; ++level) {
      const Strips strips = strips_[level];
      const Level grid = pyramid.level[first_level_ + level];
      const float per_height = 1 / static_cast<float>(strips.height);
      for (int i = threadIdx.x; i < strips.area(); i += block_threads) {
        typename Rule::Cell whole = cells[strips.first + i];
        for (int copy = 1; copy < copies_; ++copy)
          whole = Rule::combined(whole, cells[copy * copy_length() + strips.first + i]);
        const int line = i / strip_width, strip = static_cast<int>((static_cast<float>(line) + 0.5F) * per_height);
        rule.flush(whole, grid.index(strips.left + strip * strip_width + i % strip_width,
                                     strips.bottom + line - strip * strips.height));
      }
    }
  }

 private:
  static constexpr int most_levels = 12;

  __device__ int copy_length() const { return area_ + 1; }  // Each copy begins at another bank.

  // Particles that lie outside the picture, and reach into it, need as much margin again.
  __device__ Strips around(const Rectangle& centers, const Level& picture, int shift, int margin) const {
    const auto room = [&](bool is_at_edge) { return is_at_edge ? 2 * margin + 1 : margin; };
    const int left = (centers.left >> shift) - room(centers.left == 0);
    const int bottom = (centers.bottom >> shift) - room(centers.bottom == 0);
    const int right = (centers.right >> shift) + 1 + room(centers.right == picture.width);
    const int top = (centers.top >> shift) + 1 + room(centers.top == picture.height);
    return {left, bottom, (right - left + strip_width - 1) & -strip_width,
            (top - bottom + rows_of_banks - 1) & -rows_of_banks, area_};
  }

  Strips strips_[most_levels + 1];  // The last is empty.
  Strips of_picture_;
  int first_level_, levels_;
  int area_, copies_;
};

// Moves each share `by` places toward the front, and the first ones to the back. `by` is under `limit`. An index that
// is not constant would move the array from registers to memory.
template <int limit>
__device__ void rotate(float (&shares)[strip_width], int by) {
#pragma unroll
  for (int step = 1; step < limit; step *= 2) {
    float moved[strip_width];
#pragma unroll
    for (int i = 0; i < strip_width; ++i) moved[i] = (by & step) != 0 ? shares[(i + step) % strip_width] : shares[i];
#pragma unroll
    for (int i = 0; i < strip_width; ++i) shares[i] = moved[i];
  }
}

// Adds a footprint of 8 x 8 at a column and a row of the strips. In each step a warp's threads add to 32 banks.
template <class Rule>
__device__ void add_in_turn(typename Rule::Cell* cells, const Strips& strips, int column, int row,
                            float (&across)[strip_width], float (&along)[strip_width], const typename Rule::Mark& mark,
                            const Rule& rule) {
  const auto thread = static_cast<int>(threadIdx.x);
  const int first_column = (thread - column) & (strip_width - 1);
  const int first_row = (thread / strip_width - row) & (rows_of_banks - 1);
  rotate<strip_width>(across, first_column);
  rotate<rows_of_banks>(along, first_row);
  int rows[strip_width];  // From the first that this thread takes. Only the last few can lie before it.
#pragma unroll
  for (int j = 0; j < strip_width; ++j)
    rows[j] = strip_width * (j + rows_of_banks <= strip_width || j + first_row < strip_width ? j : j - strip_width);
  auto* const left_strip = cells + strips.index(column & -strip_width, row + first_row);
  auto* const right_strip = left_strip + strip_width * strips.height;
#pragma unroll
  for (int i = 0; i < strip_width; ++i) {
    const int in_strip = (thread + i) & (strip_width - 1);
    auto* line = (in_strip < (column & (strip_width - 1)) ? right_strip : left_strip) + in_strip;
#pragma unroll
    for (int j = 0; j < strip_width; ++j) rule.add(line + rows[j], mark, across[i], along[j]);
  }
}

}  // namespace hubble::cuda
