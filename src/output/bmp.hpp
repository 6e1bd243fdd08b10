#pragma once

#include <string>

#include "image/picture.hpp"

namespace hubble {

std::string encode_bmp(const Picture& picture);  // 24 bits a pixel.

}  // namespace hubble
