// The CPU's loops that spread a level of the pyramid over a row of the next finer one. They give what inherited() does.
// A *pair* is the two pixels of the row that share a parent, and has that parent's column as its number.
#pragma once

#include <cstdint>

#include "render/pyramid.hpp"

namespace hubble {

struct Pairs {
  int row = 0;
  int first = 0;
  int end = 0;
};

// A row of the finest level. Its tiles, which are those of Touched, count from the first pair.
struct DrawnRow {
  double* line = nullptr;
  ptrdiff_t pitch = 0;
  const uint8_t* tiles = nullptr;
  bool is_of_large_stack = false;  // The map will have left the cache before it is read, so it need not go there.
};

// `line` and `out` point at column 0 of the row.
void inherit(const double* cells, const Level& coarser, Pairs pairs, double* line, ptrdiff_t pitch);
// Sets `out` to gain x (line + what it inherits), and blanks the line.
void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, float* out);
void hand_out(const double* cells, const Level& coarser, Pairs pairs, DrawnRow drawn, double gain, double* out);

}  // namespace hubble
