#pragma once

#include <span>

#include "space/point.hpp"

namespace hubble::space {

// Puts some thousands of points in the order of a PointTree's leaves: each node is cut across its longest side, with
// half of its leaves below the cut. It works in vectors, on a copy that fits a cache.
void arrange_by_medians(std::span<Point> points);

}  // namespace hubble::space
