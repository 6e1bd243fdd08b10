#pragma once

#include <cstdint>
#include <vector>

#include "hubble/size.hpp"
#include "render/job.hpp"

namespace hubble {

// Empties a plane of maxima a tile at a time, just before the first piece that reaches the tile is drawn. The piece
// then finds its pixels in the cache, so they come from memory once in a frame, and not twice.
class Blanking {
 public:
  Blanking(float* maxima, Size size);

  void cover(const Rectangle& pixels);
  void cover_the_rest() { cover({0, 0, size_.width, size_.height}); }

 private:
  void blank(int row, int first_column, int end_column);  // These count tiles.

  float* maxima_;
  Size size_;
  int columns_;
  std::vector<uint8_t> is_blanked_;
};

}  // namespace hubble
