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

  bool is_wide() const { return !doubles.empty(); }
  float at(int column, int row) const { return values[static_cast<size_t>(row) * size.width + column]; }
  double value(int column, int row) const {  // Of any map.
    return is_wide() ? doubles[static_cast<size_t>(row) * size.width + column] : at(column, row);
  }
};

}  // namespace hubble
