#pragma once

#include <string>
#include <vector>

#include "core/geometry.hpp"

namespace hubble {

// Lines of x y z radius, with blanks or commas between. Further columns, comments and a header row are passed over.
std::vector<Sphere> read_sphere_list(const std::string& path);

}  // namespace hubble
