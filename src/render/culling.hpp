#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/geometry.hpp"
#include "space/tree.hpp"

namespace hubble {

// The leaves of a tree that a view may show, in their order. `shows` says that of a box of offsets from the centre,
// within the period about it. Whole branches are passed over, so a zoom is planned in a time that hardly grows with the
// number of cells.
std::vector<uint32_t> leaves_in_view(const space::Tree& tree, Vec3 center, Vec3 period,
                                     const std::function<bool(const Box&)>& shows);

}  // namespace hubble
