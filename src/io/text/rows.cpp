#include "io/text/rows.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/numbers.hpp"
#include "io/text/cds.hpp"

namespace hubble::io::text {
namespace {

constexpr uint64_t row_spacing = 256;

bool is_total(std::string_view label) { return std::ranges::count(words("total totals sum"), lower(label)) > 0; }

}  // namespace

Rows::Rows(FilePtr file, Form form, bool is_ragged)
    : file_(std::move(file)), form_(std::move(form)), is_ragged_(is_ragged) {
  uint64_t last_start = 0, left_out = 0, first_left_out = 0;
  scan_text(*file_, [&](uint64_t offset, std::string_view piece) {
    for (std::string_view rest = piece; !rest.empty();) {
      const std::string_view line = next_line(rest);
      const uint64_t start = offset + (line.data() - piece.data());
      if (start < form_.start || !is_row(line)) {
        const Marked marks = is_comment(line) ? marks_of(line) : Marked::other;
        const bool is_like_row = marks == Marked::commented_out ? start > form_.start : marks != Marked::other;
        if (is_like_row && left_out++ == 0) first_left_out = start;
        continue;
      }
      if (count_++ % row_spacing == 0) offsets_.push_back(start);
      last_start = start;
    }
  });
  offsets_.push_back(file_->size());
  if (left_out > 0) {
    warn("{}: looks like a row, but is left out as a comment ({} in all); if the mark belongs to a name, remove it",
         place_of(first_left_out), format_count(left_out));
  }
  const std::string end = file_->bytes_at(last_start, 256);
  std::string_view rest = end;
  if (count_ > 1 && std::ranges::any_of(split_cells(next_line(rest), form_.separator), is_total)) {
    --count_;
    warn("{}: its last row is headed as a total, and is left out", file_->path());
  }
  if (form_.stated_rows > count_) {
    warn("{}: the number above the table is {}, but it has {} rows; if that counts them, it is cut short",
         file_->path(), format_count(form_.stated_rows.value_or(0)), format_count(count_));
  }
}

std::string Rows::place_of(uint64_t offset) const {
  return fmt::format("{}:{}", file_->path(), line_at(*file_, offset));
}

Marked Rows::marks_of(std::string_view line) const {
  return form_.has_header && !form_.has_fixed_places ? judge_marks(line, form_.separator, form_.columns)
                                                     : Marked::other;
}

void Rows::split(std::string_view line, uint64_t offset, Cells& cells) const {
  const size_t width = form_.columns.size();
  if (form_.has_fixed_places) return cut_cells(line, form_.columns, cells);
  split_cells(line, form_.separator, cells);
  if (cells.size() < width && marks_of(line) == Marked::row) split_cells(line, form_.separator, cells, false);
  const size_t found = cells.size() < width ? cells.size() : filled_width(cells);
  if (is_ragged_ || (cells.size() >= width && found <= width)) return;
  throw data_error("{}: has {} values where the first row has {}; correct or remove the line", place_of(offset), found,
                   width);
}

void Rows::for_each(uint64_t first, size_t count,
                    const std::function<void(uint64_t, const Cells&, uint64_t)>& visit) const {
  if (count == 0) return;
  const uint64_t begin = offsets_.at(first / row_spacing);
  const std::string text = file_->bytes_at(begin, offsets_.at((first + count - 1) / row_spacing + 1) - begin);
  std::string_view rest = text;
  Cells cells;
  for (uint64_t row = first - first % row_spacing; row < first + count;) {
    if (rest.empty()) throw data_error("{}: has a line that is too long for a table; check the name", file_->path());
    const std::string_view line = next_line(rest);
    if (!is_row(line) || row++ < first) continue;
    const uint64_t offset = begin + (line.data() - text.data());
    split(line, offset, cells);
    visit(row - 1, cells, offset);
  }
}

void Rows::read(uint64_t first, size_t count, std::span<const Wanted> wanted) const {
  for_each(first, count, [&](uint64_t row, const Cells& cells, uint64_t offset) {
    for (const Wanted& one : wanted) {
      const std::string_view cell = cells[one.column];
      if (!parse_cell(cell, form_.decimal_mark, one.values, row - first)) throw not_a_number(cell, offset);
    }
  });
}

Error Rows::not_a_number(std::string_view cell, uint64_t offset) const {
  if (!is_number(cell)) return data_error("{}: '{}' is not a number; correct it", place_of(offset), cell.substr(0, 40));
  return data_error(
      "{}: the mark in '{}' may be a decimal one, or separate thousands; write all numbers with a decimal point alone",
      place_of(offset), cell);
}

}  // namespace hubble::io::text
