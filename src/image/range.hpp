// What a map's values are like, and the range that shows them well.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hubble/map.hpp"
#include "image/scale.hpp"

namespace hubble {

// A map's lit pixels are those that are finite, and not 0 unless the map marks its empty pixels with NaN.
struct MapSample {
  // Sample (i, j), both below `side`, is the pixel at column (2i + 1) W / (2 side) and row (2j + 1) H / (2 side), in
  // integer arithmetic. Where fewer than `fewest` of those are lit, the sample is taken from the lit pixels instead.
  static constexpr int side = 128;
  static constexpr size_t fewest = 512;

  std::vector<double> sorted;  // The lit samples, ascending. Empty if nothing is lit.
  double min = 0;              // Over all the lit pixels of the map.
  double max = 0;
  bool of_quantity = false;     // The map marks empty pixels with NaN. Its lowest values are then no faint rims.
  bool of_temperature = false;  // Its coldest gas matters, however few pixels it fills.

  double percentile(double percent) const;
  bool is_signed() const { return min < 0 && max > 0; }
};

MapSample sample_map(const Map& map);

// One sample for several maps that share a range: the panels of a figure, or frames from across a film.
MapSample merge_samples(std::span<const MapSample> samples);

// Scales with the values, so the picture does not depend on the units. Symmetric about 0 for signed values, or if
// `symmetric` is set, except on a log scale. Always passes check_range().
Range automatic_range(const MapSample& sample, Scale scale, bool symmetric = false);

// For the column that shades a mean, on a log scale.
Range shading_range(const MapSample& sample);

// With the automatic range unless one is given.
Stretch make_stretch(const MapSample& sample, Scale scale, std::optional<Range> range = {}, bool symmetric = false);

struct Histogram {
  Stretch axis;  // Covers the automatic range and more. Bin i lies between the levels i / bins and (i + 1) / bins.
  std::vector<float> counts;
};

// Of the sample. The axis of tipsy and equalize is log, or linear for values that are not all positive.
Histogram histogram(const MapSample& sample, Scale scale, int bins = 96);

}  // namespace hubble
