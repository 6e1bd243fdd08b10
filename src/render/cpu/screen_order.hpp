#pragma once

#include <span>
#include <vector>

#include "render/job.hpp"

namespace hubble {

// The pieces along a Hilbert curve through the picture. Those that lie behind one another then follow one another, and
// find their pixels in the cache. That matters most to a rank, whose cells hold only a share of their region.
std::vector<const Piece*> order_on_screen(const Job& job, std::span<const Piece> pieces);

}  // namespace hubble
