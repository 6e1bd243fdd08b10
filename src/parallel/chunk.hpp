// A chunk of a map as it travels: a table with an entry for each block of pixels, then the blocks that are not empty.
#pragma once

#include <cstddef>
#include <span>

#include "parallel/merge.hpp"

namespace hubble {

inline constexpr size_t block_pixels = 256;

size_t largest_packed_bytes(Merge rule, size_t pixels);

// Returns the bytes written, none for an empty chunk. With `fast`, values take 16 bits where they can.
size_t pack_chunk(Merge rule, ConstPlanes planes, bool fast, std::span<std::byte> packed);

void merge_chunk(Merge rule, Planes into, std::span<const std::byte> packed);

}  // namespace hubble
