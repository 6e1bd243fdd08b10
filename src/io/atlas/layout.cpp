#include "io/atlas/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hubble::io::atlas {

std::string particles_path(int group) { return fmt::format("PartType{}", group); }
// Its name differs, since some readers take any path with "PartType" in it for particles.
std::string levels_path(int group) { return fmt::format("Atlas/Type{}", group); }
std::string merged_path(int group) { return levels_path(group) + "/Merged"; }
std::string densest_path(int group) { return levels_path(group) + "/Densest"; }

std::string checksums_path(std::string_view dataset) {
  return fmt::format("Atlas/Checksums/{}/{}", dataset.starts_with("Atlas") ? "Levels" : "Particles",
                     dataset.substr(dataset.find("Type")));
}

const Array* find_array(const std::vector<Array>& arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

}  // namespace hubble::io::atlas
