#pragma once

#include <string>
#include <vector>

#include "hubble/size.hpp"

namespace hubble {

// The edges of a map, as distances from the centre of the view.
struct Extent {
  double left = 0;
  double right = 0;
  double bottom = 0;
  double top = 0;
  std::string unit;
};

// What the planes of a cube are equal bins of, from the first one's lower edge to the last one's upper edge.
struct Bins {
  std::string quantity;
  double low = 0;
  double high = 0;
  std::string unit;
};

// An axis of a phase diagram, from the first pixel's lower edge to the last one's upper edge.
struct MapAxis {
  std::string quantity;
  double low = 0;
  double high = 0;
  bool is_log = false;  // The pixels are equal steps of the logarithm. The limits are the values themselves.
  std::string unit;
};

// A finished map, with one physical value a pixel. The rows follow one another, and row 0 is the bottom.
// Units are spelled as in FITS, such as "solMass kpc-2", and are empty where they are unknown.
struct Map {
  Size size{0, 0};
  std::vector<float> values;
  bool empty_is_nan = false;  // Maps of a quantity mark empty pixels with NaN, the others with 0.
  std::string name;           // What a pixel holds, such as "surface density".
  std::string unit;
  Extent extent;
  // A map is *wide* if some pixel is too large or too small for a float. This then has all the pixels, and `values`
  // has NaN for those that a float cannot hold. For any other map it is empty.
  std::vector<double> doubles;
  // A cube or a grid has so many planes of this size, one after another. For a flat map it is 0.
  int planes = 0;
  Bins bins;  // Of a cube. Those of a grid are its z, over the same extent as x and y.
  // A phase diagram has two, the horizontal one first, and its extent is their limits. Any other map has none.
  std::vector<MapAxis> axes;

  bool is_wide() const { return !doubles.empty(); }
  size_t index(int column, int row, int plane = 0) const {
    return plane * size.area() + static_cast<size_t>(row) * size.width + column;
  }
  float at(int column, int row, int plane = 0) const { return values[index(column, row, plane)]; }
  double value(int column, int row, int plane = 0) const {  // Of any map.
    return is_wide() ? doubles[index(column, row, plane)] : at(column, row, plane);
  }
};

}  // namespace hubble
