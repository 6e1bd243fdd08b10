#include "image/colorize.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include <algorithm>
#include <deque>
#include <iterator>
#include "core/error.hpp"
#include "core/shift_add.hpp"
#include "core/threads.hpp"
#include "image/pixel_kernels.hpp"

namespace hubble {
namespace {

constexpr size_t band_rows = 32;
constexpr float float_max = std::numeric_limits<float>::max();

float to_float(double value) { return static_cast<float>(std::clamp<double>(value, -float_max, float_max)); }

std::span<const float> mantissa_logarithms() {
  static const std::vector<float> table = [] {
    std::vector<float> logarithms(1 << LevelRule::mantissa_bits);
    for (size_t i = 0; i < logarithms.size(); ++i) {
      logarithms[i] = shift_add_log2(1 + std::ldexp(static_cast<float>(i), -LevelRule::mantissa_bits), 20);
    }
    return logarithms;
  }();
  return table;
}

LevelRule level_rule(const Map& map, const Coloring& coloring, std::span<const float> sorted) {
  const Stretch& stretch = coloring.stretch;
  const auto [gain, offset] = stretch.line();
  LevelRule rule{stretch.scale,   to_float(stretch.range.low), to_float(stretch.range.high), 0, to_float(gain),
                 to_float(offset)};
  switch (stretch.scale) {
    case Scale::log:
      rule.low = std::max(rule.low, std::numeric_limits<float>::denorm_min());
      rule.origin = to_float(1 / std::sqrt(static_cast<double>(rule.low) * rule.high));
      rule.gain = to_float(gain / std::numbers::ln2);
      rule.offset = to_float(offset - gain * std::log2(static_cast<double>(rule.origin)));
      break;
    case Scale::linear:
      rule.origin = rule.low;
      rule.offset = to_float(offset + gain * rule.origin);
      break;
    case Scale::asinh: rule.origin = to_float(1 / stretch.knee()); break;
    case Scale::tipsy:
      rule = {Scale::tipsy, 0, 1e6, 0, to_float(gain * std::log10(2.0)), 0, mantissa_logarithms()};
      break;
    case Scale::equalize:
      rule = {Scale::equalize, -float_max, float_max, 0, to_float(gain), 0, sorted};
      if (stretch.sorted.empty()) rule = {.gain = 0};
      break;
  }
  rule.empty_is_nan = map.empty_is_nan;
  rule.empty_level = shows_background(coloring, map) ? Palette::background_level : 0;
  return rule;
}

constexpr int32_t pack(int red, int green, int blue) { return red | green << 10 | blue << 20; }

Palette make_palette(const Colormap& colormap, Color background) {
  constexpr int between = Palette::steps / (Colormap::entries - 1);
  Palette palette{std::vector<int32_t>(Palette::steps + 2)};
  palette.entries[0] = pack(4 * background.red, 4 * background.green, 4 * background.blue);
  for (int step = 0; step <= Palette::steps; ++step) {
    const Color a = colormap.colors[step / between], b = colormap.colors[(step + between - 1) / between];
    const auto mix = [part = step % between](int from, int to) {
      return 4 * (from * (between - part) + to * part) / between;
    };
    palette.entries[step + 1] = pack(mix(a.red, b.red), mix(a.green, b.green), mix(a.blue, b.blue));
  }
  return palette;
}

// Quarters of a step: a half everywhere, or Bayer's pattern.
std::array<int32_t, 16> rounding_of_row(size_t row, bool dither) {
  constexpr int bayer[2][2] = {{0, 2}, {3, 1}};
  std::array<int32_t, 16> rounding{};
  for (size_t i = 0; i < rounding.size(); ++i) rounding[i] = pack(1, 1, 1) * (dither ? bayer[row % 2][i % 2] : 2);
  return rounding;
}

void cover_row(std::span<const Color> upper, std::span<Color> lower) {
  for (size_t i = 0; i < lower.size(); ++i) {
    const auto [red, green, blue, alpha] = upper[i];
    const int through = 255 - std::max({red, green, blue});
    const auto mix = [&](int over, int under) { return static_cast<uint8_t>(over + (under * through + 127) / 255); };
    lower[i] = {mix(red, lower[i].red), mix(green, lower[i].green), mix(blue, lower[i].blue)};
  }
}

std::span<const float> row_of(const Map& map, size_t row) {
  return std::span(map.values).subspan(row * map.size.width, map.size.width);
}

BandRow row_of_bands(std::span<const ColoredMap> bands, size_t row) {
  BandRow found;
  for (size_t i = 0; i < found.values.size(); ++i) {
    found.values[i] = row_of(*bands[i].map, row);
    const Coloring& coloring = bands[i].coloring;
    found.gains[i] = to_float(coloring.band_gain * coloring.band_share);
    found.greens[i] = to_float(1 - coloring.band_share);
  }
  return found;
}

// Gives the levels of consecutive rows, keeping the three that the Sobel filter needs. They are those of the first
// layer, or of the mean of the first three if those are bands.
class LevelRows {
 public:
  LevelRows(std::span<const ColoredMap> layers, const LevelRule& rule, int first_row)
      : layers_(layers),
        map_(*layers[0].map),
        rule_(rule),
        sobel_(layers[0].coloring.sobel),
        row_(first_row),
        memory_(4 * stride()) {
    if (!sobel_) return;
    compute(row_ - 1);
    compute(row_);
  }

  const float* next() {
    const int row = row_++;
    if (!sobel_) return compute(row);
    float* edges = &memory_[3 * stride()];
    sobel_of_row(slot(row - 1), slot(row), compute(row + 1), width(), edges);
    return edges;
  }

 private:
  size_t width() const { return map_.size.width; }
  size_t stride() const { return width() + row_padding; }
  float* slot(int row) { return &memory_[(row + 3) % 3 * stride() + 1]; }

  const float* compute(int row) {
    float* levels = slot(row);
    const size_t source = std::clamp(row, 0, map_.size.height - 1);
    const bool has_bands = layers_[0].coloring.is_band();
    if (has_bands) means_of_bands(row_of_bands(layers_, source), levels);
    levels_of_row(rule_, has_bands ? std::span<const float>(levels, width()) : row_of(map_, source), levels);
    levels[-1] = levels[0];
    levels[width()] = levels[width() - 1];
    return levels;
  }

  std::span<const ColoredMap> layers_;
  const Map& map_;
  const LevelRule& rule_;
  bool sobel_;
  int row_;
  std::vector<float> memory_;
};

}  // namespace

bool shows_background(const Coloring& coloring, const Map& map) {
  return !coloring.sobel && (map.empty_is_nan || coloring.stretch.range.low < 0);
}

std::pair<Map, Coloring> as_levels(const Map& map, const Coloring& coloring) {
  Map levels{map.size, std::vector<float>(map.doubles.size()), shows_background(coloring, map)};
  const Stretch& stretch = coloring.stretch;
  const Stretch::Line line = stretch.line();
  parallel_ranges(map.doubles.size(), 1 << 14, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      const double value = map.doubles[i];
      const bool is_lit = std::isfinite(value) && (map.empty_is_nan || value != 0);
      const double level = is_lit ? stretch.warp(value) * line.gain + line.offset : 0;
      levels.values[i] =
          !is_lit && levels.empty_is_nan ? NAN : static_cast<float>(level > 0 ? std::min(level, 1.0) : 0);
    }
  });
  Coloring linear = coloring;
  linear.stretch = {Scale::linear, {0, 1}, {}};
  return {std::move(levels), std::move(linear)};
}

void colorize(std::span<const ColoredMap> layers, Picture& picture, Canvas canvas) {
  HUBBLE_CHECK(!layers.empty(), "there are no layers");
  if (const auto wide = std::ranges::find_if(layers, [](const ColoredMap& layer) { return layer.map->is_wide(); });
      wide != layers.end()) {
    const auto [levels, linear] = as_levels(*wide->map, wide->coloring);
    std::vector<ColoredMap> others(layers.begin(), layers.end());
    others[wide - layers.begin()] = {&levels, linear};
    return colorize(others, picture, canvas);
  }
  const Size size = layers.front().map->size;
  const bool as_ink = layers.front().coloring.colormap.colors.front().is_light();
  const bool is_shaded = layers.size() > 1 && layers[1].coloring.shades;
  const size_t bands = layers.front().coloring.is_band() ? 3 : 0;
  HUBBLE_CHECK(layers.size() >= bands, "there are {} bands", layers.size());
  std::vector<LevelRule> rules;
  std::vector<Palette> palettes;
  std::deque<std::vector<float>> sorted;  // The rules point into these.
  for (const auto& [map, coloring] : layers) {
    HUBBLE_CHECK(map->size == size && map->values.size() == size.area(), "a layer has {} pixels, not {}",
                 map->values.size(), size.area());
    const Color neutral = as_ink && !coloring.covers ? white : black;
    const Color empty = layers.size() == 1 || (is_shaded && !coloring.covers) ? canvas.background : neutral;
    palettes.push_back(coloring.is_mixed() ? Palette{} : make_palette(coloring.colormap, empty));
    std::ranges::transform(coloring.stretch.sorted, std::back_inserter(sorted.emplace_back()), to_float);
    rules.push_back(level_rule(*map, coloring, sorted.back()));
  }
  picture.size = size;
  picture.pixels.resize(size.area());

  parallel_ranges(size.height, band_rows, [&](size_t begin, size_t end, int /*thread*/) {
    std::vector<Color> upper(layers.size() > 1 ? size.width : 0);
    for (size_t i = 0; i < layers.size(); i = std::max(i + 1, bands)) {
      const Coloring& coloring = layers[i].coloring;
      LevelRows rows(layers.subspan(i), rules[i], static_cast<int>(begin));
      for (size_t row = begin; row < end; ++row) {
        const std::span<Color> colors(&picture.at(0, size.height - 1 - static_cast<int>(row)), size.width);
        const std::array rounding = rounding_of_row(row, canvas.dither);
        if (i < bands) {
          colors_of_bands(row_of_bands(layers, row), rows.next(), rounding.data(), colors);
        } else if (coloring.shades) {
          shade_row(rows.next(), canvas.background, rounding.data(), colors);
        } else {
          colors_of_row(palettes[i], rows.next(), rounding.data(), i == 0 ? colors : upper);
          if (i > 0) coloring.covers ? cover_row(upper, colors) : blend_row(upper, as_ink, colors);
        }
      }
    }
  });
}

Picture colorize(const Map& map, const Coloring& coloring, Canvas canvas) {
  Picture picture;
  colorize(std::array{ColoredMap{&map, coloring}}, picture, canvas);
  return picture;
}

}  // namespace hubble
