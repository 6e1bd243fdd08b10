// One of Rockstar's binary files, halos_14.3.bin: a header, a record for each halo, and the ids of their particles.
#pragma once

#include <string>
#include <string_view>

#include "core/geometry.hpp"
#include "io/records.hpp"
#include "io/text/rockstar.hpp"

namespace hubble::io::halos {

class RockstarChunk {
 public:
  explicit RockstarChunk(const std::string& path);  // Throws if it is cut short, or has records of an unknown kind.

  static bool has_signature(std::string_view head);
  static text::Universe universe_in(std::string_view head);

  const text::Universe& universe() const { return universe_; }
  const Box& bounds() const { return bounds_; }  // Of the part of the box that it covers, in Mpc/h.
  uint64_t halos() const { return halos_; }
  uint64_t particles() const { return particles_; }

  // Every halo's value of a field of Rockstar's record, such as "id", "x", "vx" or "mgrav".
  static size_t column_of(std::string_view field);
  Piece records() const;
  Source ids() const;  // Of the first halo's particles, then of the second's, and so on.

 private:
  FilePtr file_;
  ByteOrder order_ = ByteOrder::little;
  text::Universe universe_;
  Box bounds_;
  uint64_t halos_ = 0;
  uint64_t particles_ = 0;
  size_t record_bytes_ = 0;
  size_t place_of_count_ = 0;
};

}  // namespace hubble::io::halos
