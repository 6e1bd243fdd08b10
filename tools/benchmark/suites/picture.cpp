// What follows the merge: from a finished map to a picture, and to a file.
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/random.hpp"
#include "image/decorations.hpp"
#include "image/range.hpp"
#include "output/png.hpp"
#include "output/yuv.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

constexpr Size size{1920, 1080};
constexpr int repeats = 15;

// A halo with particle noise, and more empty pixels toward its edge.
Map halo_map() {
  Random random(1);
  Map map{size, std::vector<float>(size.area())};
  for (size_t i = 0; i < map.values.size(); ++i) {
    const auto [row, column] = std::div(static_cast<int>(i), size.width);
    const double radius = 1 + std::hypot(column - size.width / 2.0, row - size.height / 2.0);
    const bool is_lit = random.uniform() > radius / size.width;
    map.values[i] = is_lit ? 1e9 / (radius * radius) * std::exp(0.3 * random.normal()) : 0;
  }
  return map;
}

// One thread, and the library's logarithm.
void color_plainly(const Map& map, const Coloring& coloring, Picture& picture) {
  const auto low = static_cast<float>(std::log(coloring.stretch.range.low));
  const auto gain = static_cast<float>(255 / (std::log(coloring.stretch.range.high) - low));
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      const float entry = std::clamp((std::log(map.at(column, row)) - low) * gain, 0.0F, 255.0F);
      picture.at(column, size.height - 1 - row) = coloring.colormap.colors[std::lrint(entry)];
    }
  }
}

void run(const Bench& bench) {
  const Map map = halo_map();
  const auto report = [&](const std::string& work, const std::function<void(int)>& step) {
    bench.report(work + ", 1920×1080", median_ms(repeats, step), "ms");
  };
  Coloring coloring{.colormap = find_colormap("grey")};
  Picture picture, plain = Picture::filled(size, black);
  const auto choose_range = [&](int) { coloring.stretch = make_stretch(sample_map(map), Scale::log); };
  const auto color = [&](int) { colorize(std::array{ColoredMap{&map, coloring}}, picture); };
  const auto label = [&](int) {
    decorate(picture, {{{coloring, "surface density [M☉/kpc²]"}}, 50, "kpc", "z = 0.50", Quat{1, 0, 0, 0}});
  };

  report("Automatic range", choose_range);
  const std::vector<double> ms = median_ms(repeats, {color, [&](int) { color_plainly(map, coloring, plain); }});
  const auto is_close = [](Color a, Color b) { return std::abs(a.red - b.red) <= 1; };
  Bench::require(std::ranges::equal(picture.pixels, plain.pixels, is_close),
                 "the colours differ from the plain loop's");
  bench.faster({"Log scale and colormap, 1920×1080", ms[0], "plain loop, one thread", ms[1]});

  coloring.colormap = find_colormap(default_colormap);
  report("Colour bar, scale bar, caption and triad", label);
  coloring.sobel = true;
  report("Log scale, Sobel filter and colormap", color);
  coloring.sobel = false;
  report("Range, colour and labels together", [&](int i) { choose_range(i), color(i), label(i); });
  report("A frame made ready for ffmpeg", [&](int) { to_yuv420(picture); });
  report("A PNG file's bytes", [&](int) { encode_png(picture); });
}

const Suite suite{"picture", "Range, colour, Sobel and labels after the merge", run};

}  // namespace
}  // namespace hubble::bench
