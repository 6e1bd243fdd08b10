#include "scene/overlays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/threads.hpp"
#include "image/ticks.hpp"
#include "scene/circles.hpp"
#include "scene/starlight.hpp"
#include "scene/wording.hpp"

namespace hubble {
namespace {

constexpr double longest_arrow = 2.5;  // In spacings. A few strays would otherwise cross the whole picture.

// It reorders the values, of which there must be some.
double percentile(std::vector<double>& values, double percent) {
  const auto place = values.begin() + std::lround(percent / 100 * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

std::string title_of(const Legend& legend) {
  return legend.particles.empty() ? legend.name : legend.particles + " " + legend.name;
}

// A unit that reads well. Its factor applies to values in the units shown.
Conversion readable(const Legend& legend, const Scene& scene, double typical) {
  const Conversion unit = wording_of(legend, scene).unit_for(typical);
  return std::isnormal(unit.factor) ? unit : Conversion{1, legend.unit.label};
}

// The values that are worth a contour, in the file's units. In a density they begin above the sparse background, and
// above the blobs of a few particles each.
Range range_of_contours(const Lattice& lattice, const Map& map, double sigma) {
  std::vector<double> values = lattice.values;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {0, 0};
  if (map.empty_is_nan) return {percentile(values, 1), percentile(values, 99)};
  double faintest = infinity;
  for (const float value : map.values) {
    if (value > 0) faintest = std::min<double>(faintest, value);
  }
  const double high = percentile(values, 99.99), blob = faintest / std::max(1.0, 2 * std::numbers::pi * sigma * sigma);
  return {std::max({percentile(values, 30), high / 3000, std::min(15 * blob, high / 3)}), high};
}

// In mag/arcsec², from the bright end: every magnitude, or every second one where those would be many.
std::vector<double> round_isophotes(Range magnitudes) {
  const double span = magnitudes.high - magnitudes.low, step = span > 9 ? 2 : span > 3 ? 1 : 0.5;
  std::vector<double> levels;
  for (auto i = std::lround(std::ceil(magnitudes.low / step)); static_cast<double>(i) * step <= magnitudes.high; ++i)
    levels.push_back(static_cast<double>(i) * step);
  return levels;
}

void add_isophotes(Overlays& overlays, const Lattice& lattice, Range range, const Scene& scene) {
  const Legend& legend = scene.contours->legend;
  const MagnitudeScale scale = scale_of(*legend.band, legend.unit.factor * legend.band->per_square_pc);
  std::vector<double> levels = scene.style.overlays.levels;
  if (levels.empty() && range.high > 0) levels = round_isophotes(scale.magnitudes(range));
  if (levels.empty()) return;
  overlays.contour_key = with_unit(title_of(legend), magnitude_label);
  overlays.contours.resize(levels.size());
  parallel_for(levels.size(), [&](size_t i, int) {
    overlays.contours[i] = {levels[i], format_number(levels[i], 4), trace_contours(lattice, scale.light(levels[i]))};
  });
}

void add_contours(Overlays& overlays, const Frame& frame, const Scene& scene) {
  const Legend& legend = scene.contours->legend;
  const WeightedMap& pixels = frame.overlay_maps->at(scene.contours->first);
  const bool is_smooth = info_of(scene.interaction.layers[scene.contours->first].mode).is_smooth;
  const double side = std::sqrt(pixels.map.size.area());
  const double sigma = scene.style.overlays.blur.value_or(side / (is_smooth ? 200 : 100));
  const Lattice lattice = smoothed(pixels, sigma, !is_smooth);
  if (legend.in_magnitudes)
    return add_isophotes(overlays, lattice, range_of_contours(lattice, pixels.map, sigma), scene);
  const auto largest = [](double a, double b) { return std::max(std::abs(a), std::abs(b)); };

  std::vector<double> levels = scene.style.overlays.levels;
  if (levels.empty()) {
    const Range range = range_of_contours(lattice, pixels.map, sigma);
    const double factor = readable(legend, scene, largest(range.low, range.high) * legend.unit.factor).factor;
    const double to_label = legend.unit.factor * factor;
    levels = round_levels(range.low * to_label, range.high * to_label, !legend.is_signed);
    for (double& level : levels) level /= factor;
  }
  if (levels.empty()) return;
  const Conversion unit = readable(legend, scene, largest(levels.front(), levels.back()));
  overlays.contour_key = with_unit(title_of(legend), unit.label);
  overlays.contours.resize(levels.size());
  parallel_for(levels.size(), [&](size_t i, int) {
    overlays.contours[i] = {levels[i], format_number(levels[i] * unit.factor, 3),
                            trace_contours(lattice, levels[i] / legend.unit.factor)};
  });
}

// Squares that tile the middle of a picture, as many as fit.
struct Squares {
  Squares(Size size, int along_longer_side)
      : side(std::max(1.0, 1.0 * std::max(size.width, size.height) / along_longer_side)),
        columns(static_cast<int>(size.width / side + 1e-9)),
        rows(static_cast<int>(size.height / side + 1e-9)),
        left((size.width - columns * side) / 2),
        bottom((size.height - rows * side) / 2) {}

  PixelMean mean_in(const WeightedMap& pixels, int column, int row) const {
    const auto edge = [&](double start, int index) { return std::lround(start + index * side); };
    PixelMean mean;
    for (long y = edge(bottom, row), top = edge(bottom, row + 1); y < top; ++y) {
      for (long x = edge(left, column), right = edge(left, column + 1); x < right; ++x)
        mean.add(pixels, static_cast<int>(x), static_cast<int>(y));
    }
    return mean;
  }

  double side;
  int columns, rows;
  double left, bottom;
};

void add_arrows(Overlays& overlays, const Frame& frame, const Scene& scene) {
  const OverlayLayers& layers = *scene.arrows;
  const Squares squares(frame.view.size, scene.style.overlays.arrows_across);
  std::vector<Vec3> vectors(static_cast<size_t>(squares.columns) * squares.rows, Vec3{0});
  const auto column_of = [&](size_t i) { return static_cast<int>(i % squares.columns); };
  const auto row_of = [&](size_t i) { return static_cast<int>(i / squares.columns); };
  parallel_for(vectors.size(), [&](size_t i, int) {
    for (size_t k = 0; k < layers.directions.size(); ++k) {
      const PixelMean mean = squares.mean_in(frame.overlay_maps->at(layers.first + k), column_of(i), row_of(i));
      vectors[i] += mean.value() * layers.legend.unit.factor * layers.directions[k];
    }
  });
  std::vector<double> sizes;
  for (const Vec3& vector : vectors) {
    if (const double size = std::hypot(vector.x, vector.y); size > 0 && std::isfinite(size)) sizes.push_back(size);
  }
  if (sizes.empty()) return;
  const double scale = scene.style.overlays.arrow_scale.value_or(percentile(sizes, 90) / 0.85);
  for (size_t i = 0; i < vectors.size(); ++i) {
    const double size = std::hypot(vectors[i].x, vectors[i].y);
    if (!std::isfinite(size)) continue;
    const Vec3 half = vectors[i] / std::max(scale, size / longest_arrow) * squares.side / 2.0;
    const double x = squares.left + (column_of(i) + 0.5) * squares.side;
    const double y = frame.view.size.height - squares.bottom - (row_of(i) + 0.5) * squares.side;
    overlays.arrows.push_back({{x - half.x, y + half.y}, {x + half.x, y - half.y}});
  }
  const Conversion unit = readable(layers.legend, scene, scale);
  const double round = round_below(1.5 * scale * unit.factor);
  overlays.arrow_scale = scale;
  overlays.key_length = round / (scale * unit.factor) * squares.side;
  overlays.arrow_key = fmt::format("{}, {}{}{}", title_of(layers.legend), format_number(round),
                                   unit.label.empty() ? "" : " ", unit.label);
}

// By the first layer's colours under the marks themselves.
bool lie_on_light(const Overlays& overlays, const Frame& frame) {
  if (is_mixed(frame)) return frame.canvas.background.is_light();
  const Map& map = *frame.layers[0].colored();
  const Coloring& coloring = frame.layers[0].coloring;
  if (coloring.sobel || frame.layers.size() > 1) return coloring.colormap.colors.front().is_light();
  double lead = 0;
  const auto vote = [&](Point point, Point other_end) {
    const double value = map.value(static_cast<int>(std::clamp(point.x, 0.0, map.size.width - 1.0)),
                                   static_cast<int>(std::clamp(map.size.height - point.y, 0.0, map.size.height - 1.0)));
    const Color color =
        std::isnan(value)
            ? frame.canvas.background
            : coloring.colormap.colors[std::lround(coloring.stretch.level(value) * (Colormap::entries - 1))];
    lead += (color.is_light() ? 1 : -1) * std::hypot(point.x - other_end.x, point.y - other_end.y);
  };
  for (const Arrow& arrow : overlays.arrows) vote(arrow.tip, arrow.tail);
  for (const Circle& circle : overlays.circles) {
    const Arc rim{circle.middle, circle.radius};
    for (int radians = 0; radians < 6; ++radians) vote(rim.at(radians), rim.at(radians + 1));
  }
  for (const Contour& contour : overlays.contours) {
    for (const std::vector<Point>& line : contour.lines) {
      for (size_t i = 1; i < line.size(); ++i) vote(line[i], line[i - 1]);
    }
  }
  return lead > 0;
}

}  // namespace

std::shared_ptr<const std::vector<WeightedMap>> finish_overlay_maps(const Scene& scene, std::span<const ValueMap> maps,
                                                                    double drawn) {
  if (!scene.contours && !scene.arrows) return nullptr;
  std::vector<WeightedMap> finished(maps.size());
  for (size_t i = scene.legends.size(); i < maps.size() && !scene.interaction.layers[i].absorbs; ++i) {
    finished[i].map = maps[i].finish(drawn);
    if (finished[i].map.empty_is_nan) finished[i].weights = maps[i].weights();
  }
  return std::make_shared<const std::vector<WeightedMap>>(std::move(finished));
}

Overlays overlays_of(const Frame& frame, const Scene& scene) {
  Overlays overlays{.circles = circles_of(scene)};
  if (!frame.overlay_maps && overlays.circles.empty()) return overlays;
  if (frame.overlay_maps && scene.contours) add_contours(overlays, frame, scene);
  if (frame.overlay_maps && scene.arrows) add_arrows(overlays, frame, scene);
  overlays.on_light = lie_on_light(overlays, frame);
  return overlays;
}

void hold(OverlayStyle& style, const Overlays& overlays) {
  if (style.levels.empty()) {
    for (const Contour& contour : overlays.contours) style.levels.push_back(contour.level);
  }
  if (!style.arrow_scale && overlays.arrow_scale > 0) style.arrow_scale = overlays.arrow_scale;
}

}  // namespace hubble
