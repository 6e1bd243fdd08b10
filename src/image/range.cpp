#include "image/range.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>

#include "core/radix_sort.hpp"
#include "core/threads.hpp"
#include "image/pixel_kernels.hpp"

namespace hubble {
namespace {

constexpr size_t sample_size = size_t{MapSample::side} * MapSample::side;
constexpr double most_decades = 5.5;  // More than this washes a log picture out.
constexpr double floor_level = 0.2;   // Where lone particles are put, so that they show.

bool is_lit(const Map& map, double value) { return std::isfinite(value) && (map.empty_is_nan || value != 0); }

template <class T>
std::vector<T> sample_grid(const Map& map) {
  std::vector<T> sample;
  sample.reserve(sample_size);
  for (int j = 0; j < MapSample::side; ++j) {
    const int row = (2 * j + 1) * map.size.height / (2 * MapSample::side);
    for (int i = 0; i < MapSample::side; ++i) {
      const int plane = (i + 37 * j) % MapSample::side * map.planes / MapSample::side;
      const double value = map.value((2 * i + 1) * map.size.width / (2 * MapSample::side), row, plane);
      if (is_lit(map, value)) sample.push_back(static_cast<T>(value));
    }
  }
  return sample;
}

// At most `sample_size` of them, evenly spaced.
template <class T>
std::vector<T> thinned(std::vector<T> values) {
  if (values.size() <= sample_size) return values;
  std::vector<T> kept(sample_size);
  for (size_t i = 0; i < sample_size; ++i) kept[i] = values[(2 * i + 1) * values.size() / (2 * sample_size)];
  return kept;
}

MapSample sample_floats(const Map& map) {
  std::vector<Extremes> found(thread_count());
  parallel_ranges(map.values.size(), 1 << 17, [&](size_t begin, size_t end, int thread) {
    found[thread].include(lit_extremes(std::span(map.values).subspan(begin, end - begin), map.empty_is_nan));
  });
  Extremes all;
  for (const Extremes part : found) all.include(part);
  if (all.min > all.max) return {};

  std::vector<float> sample = sample_grid<float>(map);
  if (sample.size() < MapSample::fewest) {
    sample.clear();
    append_lit(map.values, map.empty_is_nan, sample);
    sample = thinned(std::move(sample));
  }
  radix_sort(sample, std::identity());
  return {{sample.begin(), sample.end()}, all.min, all.max};
}

MapSample sample_doubles(const Map& map) {
  std::vector<double> lit;
  std::ranges::copy_if(map.doubles, std::back_inserter(lit), [&](double value) { return is_lit(map, value); });
  if (lit.empty()) return {};
  const auto [min, max] = std::ranges::minmax(lit);
  MapSample sample{sample_grid<double>(map), min, max};
  if (sample.sorted.size() < MapSample::fewest) sample.sorted = thinned(std::move(lit));
  std::ranges::sort(sample.sorted);
  return sample;
}

double percentile_of(std::span<const double> sorted, double percent) {
  return sorted.empty() ? 0 : sorted[std::lround(percent / 100 * static_cast<double>(sorted.size() - 1))];
}

std::span<const double> positive_part(const MapSample& sample) {
  return {std::ranges::upper_bound(sample.sorted, 0.0), sample.sorted.end()};
}

// A nucleus is too small for a sample to find, and the very brightest pixel is often noise: take the middle way.
double bright_end(std::span<const double> positive, double max) {
  // One point, such as a star that outweighs its cloud, must not leave all else in the dark. The flatter the rest is,
  // the less of the range the point gets.
  const double bright = percentile_of(positive, 99.9), contrast = bright / percentile_of(positive, 50);
  return bright * std::min({std::cbrt(max / bright), 10.0, std::max(contrast * contrast, 2.0)});
}

// The pixels of a smoothed density are good to about 0.05 dex. A narrower range would show that noise as structure.
Range above_noise(Range range, const MapSample& sample) {
  const double least_ratio = std::pow(10, 0.1);
  if (sample.of_quantity || range.low <= 0 || range.high >= least_ratio * range.low) return range;
  const double widening = std::sqrt(least_ratio * range.low / range.high);
  return {range.low / widening, range.high * widening};
}

// The rims of kernels fade through many decades, and show nothing. They begin where a log-normal spread like that of
// the brighter half would have its 2nd percentile; but they are a minority, and far below the median.
double rim_level(std::span<const double> positive) {
  const double median = percentile_of(positive, 50);
  return std::min(
      {median * std::pow(median / percentile_of(positive, 90), 1.6), percentile_of(positive, 30), median / 15});
}

// A cold disc in a hot halo is small, and up to seven decades below it. The coldest gas is lifted off the first colour,
// which is often that of the empty pixels too.
Range temperature_range(double coldest, double high) {
  constexpr double most_temperature_decades = 9, coldest_level = 0.1;
  const double low = std::clamp(coldest, high * std::pow(10, -most_temperature_decades), high / 2);
  return {low * std::pow(low / high, coldest_level / (1 - coldest_level)), high};
}

Range log_range(const MapSample& sample) {
  const std::span<const double> positive = positive_part(sample);
  if (positive.empty()) return sample.max > 0 ? Range{sample.max / 10.0, sample.max} : Range{1, 10};
  const double high = bright_end(positive, sample.max);
  if (sample.of_temperature && sample.min < 0.5 * high)
    return temperature_range(sample.min > 0 ? sample.min : positive.front(), high);
  const double low = percentile_of(positive, 2);
  if (high < low * (1 + 1e-4)) return {high / 10, high};  // Flat, to rounding.
  // Many pixels of one least value each hold a single particle.
  const bool has_floor = percentile_of(positive, 7) == low;
  const double lowered = has_floor ? low * std::pow(low / high, floor_level / (1 - floor_level))
                                   : std::max(low, sample.of_quantity ? 0 : rim_level(positive));
  return {std::max(lowered, high * std::pow(10, -most_decades)), high};
}

Range symmetric_range(const MapSample& sample, double percent) {
  double reach = std::max(-sample.percentile(100 - percent), sample.percentile(percent));
  if (reach <= 0) reach = std::max(-sample.min, sample.max);
  return reach > 0 ? Range{-reach, reach} : Range{-1, 1};
}

Range linear_range(const MapSample& sample, double high) {
  double low = sample.percentile(0.5);
  if (low > 0 && (low < 0.1 * high || sample.percentile(7) == low)) low = 0;
  if (high - low > 1e-5 * std::abs(high)) return {low, high};
  const Range to_zero{std::min(sample.min, 0.0), std::max(sample.max, 0.0)};
  return to_zero.low < to_zero.high ? to_zero : Range{0, 1};
}

}  // namespace

double MapSample::percentile(double percent) const { return percentile_of(sorted, percent); }

MapSample sample_map(const Map& map) {
  MapSample sample = map.is_wide() ? sample_doubles(map) : sample_floats(map);
  if (sample.sorted.empty()) return {};
  sample.of_quantity = map.empty_is_nan;
  sample.of_temperature = map.name == "temperature" || map.unit == "K";
  return sample;
}

MapSample merge_samples(std::span<const MapSample> samples) {
  std::vector<double> values;
  double min = std::numeric_limits<double>::infinity(), max = -min;
  for (const MapSample& sample : samples) {
    if (sample.sorted.empty()) continue;
    values.insert(values.end(), sample.sorted.begin(), sample.sorted.end());
    min = std::min(min, sample.min);
    max = std::max(max, sample.max);
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  return {thinned(std::move(values)), min, max, std::ranges::any_of(samples, &MapSample::of_quantity),
          std::ranges::any_of(samples, &MapSample::of_temperature)};
}

Range automatic_range(const MapSample& sample, Scale scale, bool symmetric) {
  if (scale == Scale::log) return above_noise(log_range(sample), sample);
  if (scale == Scale::tipsy) return {0, Stretch{scale}.value(1)};
  if (scale == Scale::equalize && sample.min < sample.max) return {sample.min, sample.max};
  const bool compresses = scale == Scale::asinh;
  if (symmetric || sample.is_signed()) return symmetric_range(sample, compresses ? 99.9 : 99.5);
  const bool has_peak = compresses && !positive_part(sample).empty();
  const double high = has_peak ? bright_end(positive_part(sample), sample.max) : sample.percentile(99.5);
  return above_noise(linear_range(sample, high), sample);
}

// A colormap gets paler toward its top, and a shade cannot. So it ends sooner, which leaves more of the picture bright.
Range shading_range(const MapSample& sample) {
  constexpr double most_shaded_decades = 3.5;
  Range range = automatic_range(sample, Scale::log);
  const double bright = percentile_of(positive_part(sample), 99.8);
  range.high = std::clamp(bright, std::sqrt(range.low) * std::sqrt(range.high), range.high);
  range.low = std::max(range.low, range.high * std::pow(10, -most_shaded_decades));
  return range;
}

Stretch make_stretch(const MapSample& sample, Scale scale, std::optional<Range> range, bool symmetric) {
  if (range) check_range(scale, *range);
  Stretch stretch{scale, range && scale != Scale::tipsy ? *range : automatic_range(sample, scale, symmetric), {}};
  if (scale == Scale::equalize) {
    stretch.sorted.assign(std::ranges::lower_bound(sample.sorted, stretch.range.low),
                          std::ranges::upper_bound(sample.sorted, stretch.range.high));
  }
  return stretch;
}

Histogram histogram(const MapSample& sample, Scale scale, int bins) {
  if (scale == Scale::tipsy || scale == Scale::equalize) scale = sample.min > 0 ? Scale::log : Scale::linear;
  const std::span<const double> values = scale == Scale::log ? positive_part(sample) : std::span(sample.sorted);
  Range range = automatic_range(sample, scale);
  if (!values.empty()) {
    // The faint rims of kernels would stretch a log axis over tens of decades.
    const double least = scale == Scale::log ? std::max(values.front(), range.low / 1e3) : sample.min;
    range = {std::min(range.low, least), std::max(range.high, sample.max)};
  }
  Histogram result{{scale, range, {}}, std::vector<float>(bins)};
  auto begin = values.begin();
  for (int bin = 0; bin < bins; ++bin) {
    const auto end =
        bin + 1 == bins ? values.end() : std::lower_bound(begin, values.end(), result.axis.value((bin + 1.0) / bins));
    result.counts[bin] = static_cast<float>(end - begin);
    begin = end;
  }
  return result;
}

}  // namespace hubble
