// The vector loops over pixels, for this folder alone. Each picks the instruction set at run time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "image/picture.hpp"
#include "image/scale.hpp"

namespace hubble {

struct Extremes {
  float min = std::numeric_limits<float>::infinity();
  float max = -std::numeric_limits<float>::infinity();

  void include(Extremes other) { *this = {std::min(min, other.min), std::max(max, other.max)}; }
};

Extremes lit_extremes(std::span<const float> values, bool empty_is_nan);
void append_lit(std::span<const float> values, bool empty_is_nan, std::vector<float>& lit);

// Rows of scratch memory are this much longer than the picture is wide, so that whole vectors fit.
inline constexpr size_t row_padding = 32;

// A Stretch in single precision. A value is clamped to [low, high] and taken relative to `origin` before it is
// warped, so that neither a narrow range nor one near the limits of a float loses digits.
struct LevelRule {
  static constexpr int mantissa_bits = 12;

  Scale scale = Scale::linear;
  float low = 0;
  float high = 1;
  float origin = 0;  // Subtracted if linear; a factor if log or asinh.
  float gain = 1;
  float offset = 0;
  std::span<const float> table;  // equalize: the sorted sample. tipsy: log2 of each step of the mantissa.
  bool empty_is_nan = false;
  float empty_level = 0;
};

// Entry 1 + i is the colour of level i / steps, and entry 0 that of `background_level`. An entry holds red, green and
// blue in ten bits each, two of which are a fraction for dithering.
struct Palette {
  static constexpr int steps = 4080;
  static constexpr float background_level = -1.0F / steps;

  std::vector<int32_t> entries;
};

void levels_of_row(const LevelRule& rule, std::span<const float> values, float* levels);
// The rows must be readable from index -1 to index `count`.
void sobel_of_row(const float* below, const float* middle, const float* above, size_t count, float* edges);
// `rounding` is added to the palette's entries before their fractions are dropped; its 16 values repeat along the row.
void colors_of_row(const Palette& palette, const float* levels, const int32_t* rounding, std::span<Color> colors);
void blend_row(std::span<const Color> layer, bool as_ink, std::span<Color> colors);
// Takes each colour to the background as its level falls to 0.
void shade_row(const float* levels, Color background, const int32_t* rounding, std::span<Color> colors);

// A row of the three maps that are a picture's red, green and blue. What is not above 0 is no light.
struct BandRow {
  std::array<std::span<const float>, 3> values;
  std::array<float, 3> gains;
  std::array<float, 3> greens;  // How much of the green channel is added to each.
};

// Stronger colours would be so dark on a screen that the hottest stars looked like holes.
inline constexpr float most_band_excess = 0.5F;

void means_of_bands(const BandRow& bands, float* means);
// `levels` are those of the means.
void colors_of_bands(const BandRow& bands, const float* levels, const int32_t* rounding, std::span<Color> colors);

}  // namespace hubble
