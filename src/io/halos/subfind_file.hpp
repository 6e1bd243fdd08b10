// One HDF5 file of a Subfind or FoF catalogue. This header is free of HDF5's own, and io/hdf5 has the code.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/table.hpp"

namespace hubble::io::halos {

// The groups, or the subhaloes.
struct SubfindRows {
  uint64_t count = 0;
  uint64_t total = 0;                                                // In all files, as the header has it.
  std::map<std::string, std::vector<Source>, std::less<>> datasets;  // The columns of each.
};

// Numbers are 0 where the file has none.
struct SubfindFile {
  int64_t files = 0;
  double time = 0;
  double box = 0;
  double length_cm = 0;
  double mass_grams = 0;
  double velocity_cm_per_s = 0;
  SubfindRows groups;
  SubfindRows subhalos;
};

// With those of the named data sets that it has. Their values are read later. Throws if it is no such file.
SubfindFile read_subfind_file(const std::string& path, std::span<const std::string> datasets);

}  // namespace hubble::io::halos
