#pragma once

#include <string>

#include "image/picture.hpp"

namespace hubble {

// Players need even sides.
constexpr Size even_size(Size size) { return {(size.width + 1) / 2 * 2, (size.height + 1) / 2 * 2}; }

// Planes of Y, Cb and Cr (BT.709, studio range), the last two at half size. An odd side repeats its last pixel.
std::string to_yuv420(const Picture& picture);

}  // namespace hubble
