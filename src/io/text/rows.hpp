// The rows of a text table, which are parsed when they are asked for.
#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/table.hpp"
#include "io/text/cells.hpp"
#include "io/text/form.hpp"
#include "io/text/labels.hpp"

namespace hubble::io::text {

class Rows final : public Table {
 public:
  // It scans the file once, to count the rows. `is_ragged` lets a row have any number of cells, for for_each() alone.
  Rows(FilePtr file, Form form, bool is_ragged = false);

  uint64_t count() const { return count_; }
  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override;

  // Calls visit(row, cells, offset of the line) for each of these rows.
  void for_each(uint64_t first, size_t count, const std::function<void(uint64_t, const Cells&, uint64_t)>& visit) const;

  // For the line at this offset: "FILE:LINE", and the error for a cell of it that parse_cell() refuses.
  std::string place_of(uint64_t offset) const;
  Error not_a_number(std::string_view cell, uint64_t offset) const;

 private:
  Marked marks_of(std::string_view line) const;
  bool is_row(std::string_view line) const { return has_content(line) || marks_of(line) == Marked::row; }
  void split(std::string_view line, uint64_t offset, Cells& cells) const;

  FilePtr file_;
  Form form_;
  bool is_ragged_;
  uint64_t count_ = 0;
  std::vector<uint64_t> offsets_;  // Of evenly spaced rows, and of the end.
};

}  // namespace hubble::io::text
