#include "output/bmp.hpp"

namespace hubble {

std::string encode_bmp(const Picture& picture) {
  constexpr uint32_t file_header = 14, info_header = 40, pixels_per_metre = 3780;
  const auto [width, height] = picture.size;
  const uint32_t stride = (3 * width + 3) / 4 * 4;

  std::string bytes = "BM";
  for (const uint32_t word : std::initializer_list<uint32_t>{
           file_header + info_header + stride * height, 0, file_header + info_header,  // Size, unused, offset.
           info_header, static_cast<uint32_t>(width), static_cast<uint32_t>(height),
           1 | 24 << 16,  // One plane, of 24 bits.
           0, stride * height, pixels_per_metre, pixels_per_metre, 0, 0}) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(word >> shift));
  }
  bytes.resize(bytes.size() + size_t{stride} * height);
  for (int row = 0; row < height; ++row) {
    char* out = &bytes[file_header + info_header + size_t{stride} * row];
    for (int column = 0; column < width; ++column) {
      const Color color = picture.at(column, height - 1 - row);
      for (const uint8_t channel : {color.blue, color.green, color.red}) *out++ = static_cast<char>(channel);
    }
  }
  return bytes;
}

}  // namespace hubble
