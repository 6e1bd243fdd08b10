#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "image/picture.hpp"

namespace hubble {

enum class Compression { quick, tight };

// Opaque RGB. `options`, the commands that made the picture, goes into a text chunk.
std::string encode_png(const Picture& picture, std::string_view options = {},
                       Compression compression = Compression::tight);

// Nothing if the file has no such chunk. Throws if it is no PNG file.
std::optional<std::string> read_png_options(const std::string& path);

}  // namespace hubble
