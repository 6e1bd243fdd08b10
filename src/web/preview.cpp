#include "web/preview.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
// It needs FILE to be declared.
#include <jpeglib.h>

#include "core/error.hpp"

namespace hubble::web {
namespace {

struct Rung {
  int shrink;
  int quality;
};
// Each takes about two thirds of the bytes of the one before.
constexpr std::array<Rung, 12> ladder{
    {{1, 92}, {1, 84}, {1, 70}, {1, 50}, {2, 85}, {2, 70}, {2, 50}, {3, 65}, {4, 65}, {5, 60}, {7, 60}, {10, 55}}};
constexpr double rung_ratio = 1.5;

// libjpeg's state. Its errors come back as exceptions, which unwind through its C frames as through ours.
struct Compressor {
  Compressor() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr failed) {
      throw environment_error("a JPEG picture could not be encoded (libjpeg's error {})", failed->err->msg_code);
    };
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &length);
  }
  ~Compressor() {
    jpeg.dest->term_destination(&jpeg);  // After an error, `bytes` may be a buffer that was outgrown.
    std::free(bytes);
    jpeg_destroy_compress(&jpeg);
  }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;

  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
};

std::string encode_jpeg(const Picture& picture, int quality) {
  Compressor compressor;
  jpeg_compress_struct& jpeg = compressor.jpeg;
  jpeg.image_width = picture.size.width;
  jpeg.image_height = picture.size.height;
  jpeg.input_components = sizeof(Color);
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (int row = 0; row < picture.size.height; ++row) {
    auto* samples = reinterpret_cast<JSAMPLE*>(const_cast<Color*>(&picture.at(0, row)));
    jpeg_write_scanlines(&jpeg, &samples, 1);
  }
  jpeg_finish_compress(&jpeg);
  return {reinterpret_cast<const char*>(compressor.bytes), compressor.length};
}

}  // namespace

Picture shrunk(const Picture& picture, int factor) {
  const auto [width, height] = picture.size;
  Picture small = Picture::filled({(width + factor - 1) / factor, (height + factor - 1) / factor}, black);
  const int weight = (1 << 16) / (factor * factor);  // In fixed point.
  std::vector<uint16_t> sums(sizeof(Color) * width);
  for (int row = 0; row < small.size.height; ++row) {
    std::ranges::fill(sums, 0);
    for (int j = 0; j < factor; ++j) {
      const auto* channels = reinterpret_cast<const uint8_t*>(&picture.at(0, std::min(row * factor + j, height - 1)));
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += channels[i];
    }
    for (int column = 0; column < small.size.width; ++column) {
      std::array<int, sizeof(Color)> total{};
      for (int i = 0; i < factor; ++i) {
        const uint16_t* sum = &sums[sizeof(Color) * std::min(column * factor + i, width - 1)];
        for (size_t channel = 0; channel < total.size(); ++channel) total[channel] += sum[channel];
      }
      const auto mean = [&](int channel) { return static_cast<uint8_t>((total[channel] * weight + (1 << 15)) >> 16); };
      small.at(column, row) = {mean(0), mean(1), mean(2)};
    }
  }
  return small;
}

Previewer::Preview Previewer::encode(const Picture& picture, size_t budget) {
  for (;;) {
    const auto [shrink, quality] = ladder[rung_];
    Preview preview{shrink == 1 ? encode_jpeg(picture, quality) : encode_jpeg(shrunk(picture, shrink), quality),
                    shrink};
    const double excess = static_cast<double>(preview.jpeg.size()) / static_cast<double>(budget);
    const size_t before = rung_;
    // The gap between the two tests keeps the picture from flickering between rungs.
    if (excess > 1.15) {
      const auto steps = static_cast<size_t>(std::max(1.0, std::log(excess) / std::log(rung_ratio)));
      rung_ = std::min(rung_ + steps, ladder.size() - 1);
    } else if (excess < 0.55 && rung_ > 0) {
      --rung_;
    }
    if (excess < 2 || rung_ == before) return preview;
  }
}

}  // namespace hubble::web
