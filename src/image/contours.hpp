// From a map to its lines of equal value.
#pragma once

#include <span>
#include <vector>

#include "hubble/map.hpp"
#include "image/painter.hpp"

namespace hubble {

// A map whose pixels can be averaged together.
struct WeightedMap {
  Map map;
  std::vector<float> weights;  // Those of a mean, in any unit. Without them every pixel counts the same.

  double weight(int column, int row) const {
    return weights.empty() ? 1 : weights[static_cast<size_t>(row) * map.size.width + column];
  }
};

// The weighted mean of some pixels. It is NaN if none of them has a value.
struct PixelMean {
  double sum = 0;
  double weight = 0;

  void add(const WeightedMap& pixels, int column, int row);
  double value() const { return sum / weight; }
};

// Values at the crossings of some columns and rows, whose places are in pixels from the top left corner.
struct Lattice {
  std::vector<double> columns;
  std::vector<double> rows;
  std::vector<double> values;  // One row after another; NaN where there is none.
};

// The map under a Gaussian of this standard deviation in pixels, on a lattice that is just fine enough for it. Unless
// it fills gaps, places without a value of their own keep none.
Lattice smoothed(const WeightedMap& pixels, double sigma, bool fills_gaps);

// The lines on which the values equal the level. A closed one ends with its first point.
std::vector<std::vector<Point>> trace_contours(const Lattice& lattice, double level);

// About half a dozen round numbers between two others. They have even ratios if `may_be_log` is set, and the range is
// wide.
std::vector<double> round_levels(double low, double high, bool may_be_log);

}  // namespace hubble
