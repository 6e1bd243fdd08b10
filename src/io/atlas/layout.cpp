#include "io/atlas/layout.hpp"

#include <algorithm>

namespace hubble::io::atlas {

const Array* find_array(const std::vector<Array>& arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

}  // namespace hubble::io::atlas
