// How a text table is laid out, as its first lines show: where the rows begin, what parts them, and what the columns
// are.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/file.hpp"
#include "io/text/column.hpp"
#include "io/text/rockstar.hpp"

namespace hubble::io::text {

// What a reader looks for.
struct Purpose {
  std::vector<std::string_view> roles;  // A header that names them all is used.
  size_t unnamed_numbers = 0;           // Without one, a row needs so many numbers. 0 if there must be a header.
  bool is_ragged = false;               // Rows may differ in their separators, and in what follows those numbers.
  bool has_particles = false;           // The mass and the smoothing length matter.
};

struct Form {
  uint64_t start = 0;  // Of the first row.
  char separator = ' ';
  char decimal_mark = '.';
  std::vector<Column> columns;  // They have neither names nor roles unless there is a header.
  bool has_header = false;
  bool is_header_comment = false;
  bool has_unused_header = false;  // It has been warned of.
  bool has_fixed_places = false;   // The columns say which bytes of a line are theirs.
  size_t loose_numbers = 0;        // In a ragged table, the numbers that begin every row.
  std::optional<uint64_t> stated_rows;
  Universe universe;
};

// Nothing if no such table begins near the start. Throws if one does whose first row is damaged.
std::optional<Form> find_form(const File& file, const Purpose& purpose);

}  // namespace hubble::io::text
