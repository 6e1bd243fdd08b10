#pragma once

#include <cstdio>
#include <string>

#include "hubble/map.hpp"
#include "suite.hpp"

namespace hubble::bench {

// The values of a .npy file, which end it.
inline Map read_map(const std::string& path, Size size = {}) {
  Map map{size, std::vector<float>(size.area())};
  std::FILE* file = std::fopen(path.c_str(), "rb");
  Bench::require(file != nullptr, path + " was not written");
  const bool is_whole = std::fseek(file, -static_cast<long>(sizeof(float) * map.values.size()), SEEK_END) == 0 &&
                        std::fread(map.values.data(), sizeof(float), map.values.size(), file) == map.values.size();
  std::fclose(file);
  Bench::require(is_whole, path + " is short");
  return map;
}

}  // namespace hubble::bench
