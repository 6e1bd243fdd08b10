#pragma once

#include <cstddef>
#include <string>

#include "image/picture.hpp"

namespace hubble::web {

// The mean of each square of `factor` pixels. The last row and column repeat to fill their squares.
Picture shrunk(const Picture& picture, int factor);

// Makes JPEG pictures of about a given length, by lowering first their quality and then their size.
class Previewer {
 public:
  struct Preview {
    std::string jpeg;
    int magnify = 1;  // Each of its pixels covers this many of the picture's, along each side.
  };
  Preview encode(const Picture& picture, size_t budget);

 private:
  size_t rung_ = 2;  // Where the last picture ended up; the next is much like it.
};

}  // namespace hubble::web
