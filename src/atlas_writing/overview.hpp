#pragma once

#include <cstdint>
#include <memory>

#include "io/atlas/atlas.hpp"

namespace hubble::atlas_writing {

// A snapshot of at most about `budget` merged and real particles, which together stand for each of the atlas's once.
// It has no ids and no other integers. Only blocks are read here, and the rows when they are asked for.
std::shared_ptr<const Snapshot> overview_of(const io::atlas::Atlas& atlas, uint64_t budget);

}  // namespace hubble::atlas_writing
