// NumPy's .npy files.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "hubble/map.hpp"

namespace hubble {

// A two-dimensional array, row after row.
struct Array {
  size_t rows = 0;
  size_t columns = 0;
  std::variant<std::vector<float>, std::vector<double>> values;
};

// Takes float32 and float64, in either byte order, and in C's or Fortran's order. Any other file is a data error.
Array read_npy(const std::string& path);
void write_npy(const std::string& path, const Array& array);

// The bytes of a file of shape (height, width) or (planes, height, width), with the map's bottom row first. A wide map
// is float64.
std::string encode_npy(const Map& map);

}  // namespace hubble
