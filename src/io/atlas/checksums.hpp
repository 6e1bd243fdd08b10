// Each data set of particles has a CRC-32 for every piece of its bytes. Pieces have one size, so that any read can be
// checked, whether it takes a block, a sample or everything.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/abstract_file.hpp"
#include "io/atlas/layout.hpp"

namespace hubble::io::atlas {

inline constexpr uint64_t bytes_a_piece = 4096;  // The last may be shorter.

inline uint64_t pieces_in(uint64_t bytes) { return (bytes + bytes_a_piece - 1) / bytes_a_piece; }

std::vector<uint32_t> checksums_of(std::span<const char> pieces);

// The bytes of an array, counted from its first. A read throws a data error if a piece that it touches is damaged.
// `name` is the data set's, for that message.
FilePtr checked_bytes(FilePtr file, const Array& array, uint64_t rows, std::string name);

}  // namespace hubble::io::atlas
