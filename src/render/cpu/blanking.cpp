#include "render/cpu/blanking.hpp"

#include <algorithm>

#include "parallel/merge.hpp"

namespace hubble {
namespace {

constexpr int tile_width = 256, tile_height = 32;

int tiles_for(int pixels, int tile) { return (pixels + tile - 1) / tile; }

}  // namespace

Blanking::Blanking(float* maxima, Size size)
    : maxima_(maxima),
      size_(size),
      columns_(tiles_for(size.width, tile_width)),
      is_blanked_(static_cast<size_t>(columns_) * tiles_for(size.height, tile_height)) {}

void Blanking::cover(const Rectangle& pixels) {
  // The margin is far more than the rounding of a particle's pixel.
  const int left = std::max(pixels.left - 1, 0) / tile_width, bottom = std::max(pixels.bottom - 1, 0) / tile_height;
  const int right = tiles_for(std::min(pixels.right + 1, size_.width), tile_width);
  const int top = tiles_for(std::min(pixels.top + 1, size_.height), tile_height);
  for (int row = bottom; row < top; ++row) {
    uint8_t* const is_blanked = is_blanked_.data() + static_cast<size_t>(row) * columns_;
    for (int column = left; column < right; ++column) {
      const int first = column;
      while (column < right && is_blanked[column] == 0) is_blanked[column++] = 1;
      if (column > first) blank(row, first, column);
    }
  }
}

void Blanking::blank(int row, int first_column, int end_column) {
  const int left = first_column * tile_width, width = std::min(end_column * tile_width, size_.width) - left;
  for (int y = row * tile_height; y < std::min((row + 1) * tile_height, size_.height); ++y) {
    std::fill_n(maxima_ + static_cast<size_t>(y) * size_.width + left, width, empty_value(Merge::max));
  }
}

}  // namespace hubble
