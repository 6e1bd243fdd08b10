// A row of an atlas's table of blocks, byte for byte.
#pragma once

#include <cstdint>

#include "io/atlas/layout.hpp"
#include "levels/block.hpp"

namespace hubble::io::atlas {

struct StoredBlock : levels::Block {
  uint64_t first_row = 0;   // The real particles under it are consecutive rows, and its children are in their order.
  double most_density = 0;  // Among those. It is minus infinity if none has a finite one.
  uint64_t check = 0;
};

// What `check` must be in this row of the table of /PartTypeN.
uint64_t checksum(const StoredBlock& block, int group, uint64_t number);

// Whether it has its checksum, and names only rows that the part has.
bool is_sound(const StoredBlock& block, const PartLayout& part, uint64_t number);

}  // namespace hubble::io::atlas
