#include "output/yuv.hpp"

#include <algorithm>

namespace hubble {
namespace {

constexpr float red_share = 0.2126F, blue_share = 0.0722F, green_share = 1 - red_share - blue_share;

constexpr float luma(float red, float green, float blue) {
  return red_share * red + green_share * green + blue_share * blue;
}

void convert_rows(const Color* __restrict upper, const Color* __restrict lower, int width, uint8_t* __restrict y,
                  uint8_t* __restrict cb, uint8_t* __restrict cr) {
  for (const Color* row : {upper, lower}) {
    for (int x = 0; x < width; ++x) {
      y[x] = static_cast<int>(16.5F + 219.0F / 255 * luma(row[x].red, row[x].green, row[x].blue));
    }
    y += width;
  }
  for (int x = 0; x < width / 2; ++x) {
    const auto sum = [&](uint8_t Color::* channel) -> float {
      return upper[2 * x].*channel + upper[2 * x + 1].*channel + lower[2 * x].*channel + lower[2 * x + 1].*channel;
    };
    const float red = sum(&Color::red), blue = sum(&Color::blue), grey = luma(red, sum(&Color::green), blue);
    cb[x] = static_cast<int>(128.5F + 112.0F / (4 * 255 * (1 - blue_share)) * (blue - grey));
    cr[x] = static_cast<int>(128.5F + 112.0F / (4 * 255 * (1 - red_share)) * (red - grey));
  }
}

}  // namespace

std::string to_yuv420(const Picture& picture) {
  const Size size = even_size(picture.size);
  std::string planes(size.area() * 3 / 2, '\0');
  auto* y = reinterpret_cast<uint8_t*>(planes.data());
  std::vector<Color> rows(2 * size.width);
  for (int row = 0; row < size.height; row += 2) {
    for (int i = 0; i < 2; ++i) {
      const Color* source = &picture.at(0, std::min(row + i, picture.size.height - 1));
      std::copy_n(source, picture.size.width, &rows[i * size.width]);
      rows[(i + 1) * size.width - 1] = source[picture.size.width - 1];
    }
    const size_t start = static_cast<size_t>(row) * size.width;
    uint8_t* cb = y + size.area() + start / 4;
    convert_rows(rows.data(), &rows[size.width], size.width, y + start, cb, cb + size.area() / 4);
  }
  return planes;
}

}  // namespace hubble
