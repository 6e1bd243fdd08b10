#pragma once

#include <cstddef>

#include "space/space.hpp"

namespace hubble::space {

struct Query {
  Space space;
  size_t neighbors = 0;  // K.
};

}  // namespace hubble::space
