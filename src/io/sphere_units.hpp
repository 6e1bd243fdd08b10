// Brings the lengths of a sphere list into the snapshot's unit.
#pragma once

#include <span>
#include <string>

#include "core/geometry.hpp"
#include "io/text/form.hpp"
#include "io/units.hpp"

namespace hubble::io {

// Whether its heading names a unit of length.
bool is_length(const text::Column& column);

// AHF's header names no units. If the table is AHF's and the snapshot allows it, this gives the columns at these places
// theirs, and returns true. The positions then count from the corner of the box.
bool give_ahf_units(text::Form& form, std::span<const size_t> places, const Units& units, const std::string& path);

// The snapshot's lengths in one of the column's. A column with no unit has that of x, and x the snapshot's.
double snapshot_lengths_in(const text::Column& column, const text::Column& x, const text::Universe& universe,
                           const Units& units, const std::string& path);

// Warns of spheres that are so large, or so far off, that they are probably in another unit than the snapshot.
void check_scale(std::span<const Sphere> spheres, const Box& box, bool is_periodic, const std::string& path);

}  // namespace hubble::io
