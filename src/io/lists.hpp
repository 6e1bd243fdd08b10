// Small tables that go with a snapshot: spheres to draw, and ids to mark. Neither call is collective.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "io/units.hpp"

namespace hubble {

// The columns x, y, z and radius, which are the first four unless a header names them. Others are passed over.
// Lengths whose unit the header names are converted to that of the snapshot, which has these units. `box` is
// its periodic box, or else the bounds of its particles. Spheres that are out of all scale with it are warned of.
std::vector<Sphere> read_sphere_list(const std::string& path, const Units& units, const Box& box = {},
                                     bool is_periodic = false);

// The column that a header calls id, or else every number in the file. An id from 2^63 on keeps its 64 bits, and so
// comes back negative, as a snapshot serves it.
std::vector<int64_t> read_id_file(const std::string& path);

}  // namespace hubble
