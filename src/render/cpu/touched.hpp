// Where the finest level of a canvas was drawn on. Most of a sheet's is blank, and developing need not read that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "render/job.hpp"

namespace hubble {

class Touched {
 public:
  static constexpr int rows = 8, columns = 32;  // Of a tile.

  // Only the sheets of a stack keep track. Otherwise all tiles count as touched.
  void reset(const Job& job) {
    keeps_track_ = job.stack.sheets > 0 && !job.faces.wrap;
    across_ = job.camera.width / columns + 2;
    along_ = job.camera.height / rows + 2;
    tiles_.assign(static_cast<size_t>(across_) * along_, keeps_track_ ? 0 : 1);
  }

  bool keeps_track() const { return keeps_track_; }

  // Pixels in the margin count as the nearest ones in the picture.
  void mark(const Rectangle& pixels) {
    const int left = std::max(pixels.left, 0) / columns, right = std::min((pixels.right - 1) / columns, across_ - 1);
    const int top = std::min((pixels.top - 1) / rows, along_ - 1);
    for (int row = std::max(pixels.bottom, 0) / rows; row <= top; ++row) {
      for (int column = left; column <= right; ++column) tiles_[row * across_ + column] = 1;
    }
  }

  // The same without loops, for a square that is no larger than a tile.
  void mark(int column, int row, int side) {
    const auto tile = [](int pixel, int size, int count) { return std::min(std::max(pixel, 0) / size, count - 1); };
    const int left = tile(column, columns, across_), right = tile(column + side - 1, columns, across_);
    uint8_t* const bottom = &tiles_[static_cast<size_t>(tile(row, rows, along_)) * across_];
    uint8_t* const top = &tiles_[static_cast<size_t>(tile(row + side - 1, rows, along_)) * across_];
    bottom[left] = bottom[right] = top[left] = top[right] = 1;
  }

  const uint8_t* tiles_along(int row) const { return &tiles_[static_cast<size_t>(row / rows) * across_]; }

 private:
  bool keeps_track_ = false;
  int across_ = 0, along_ = 0;
  std::vector<uint8_t> tiles_;
};

}  // namespace hubble
