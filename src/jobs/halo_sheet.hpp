// The contact sheet of `each-halo`.
#pragma once

#include "image/painter.hpp"
#include "jobs/master.hpp"

namespace hubble {

// A tile for each halo, all with one colour range. It throws if a side would have more pixels than this.
Drawing draw_halo_sheet(const Master& master, Settings settings, int largest_side);

}  // namespace hubble
