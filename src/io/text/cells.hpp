// The lines of a text table, the cells of a line, and the number in a cell.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace hubble::io::text {

using Cells = std::vector<std::string_view>;

// In the order in which they are tried. A blank stands for any run of blanks and tabs.
inline constexpr std::array separators{';', '\t', '|', ',', ' '};

// Takes the next line off the text. The LF of a CRLF makes an empty line, which no one minds.
std::string_view next_line(std::string_view& text);

bool is_comment(std::string_view line);
// Not a comment, a rule of dashes, or a spreadsheet's row of empty cells.
bool has_content(std::string_view line);

// "0,1,2", as pandas heads columns that have no names. A lone "0" is such a line too.
bool counts_from_zero(std::string_view line);

// Without quotes and surrounding blanks. Empty cells are kept, also at the end.
void split_cells(std::string_view line, char separator, Cells& cells, bool ends_at_comment = true);
Cells split_cells(std::string_view line, char separator);
// How many there are up to the last that is not empty.
size_t filled_width(const Cells& cells);

// With either decimal mark.
bool is_number(std::string_view cell);
// Empty, or one of the words that programs write for a missing value, such as NA.
bool is_missing(std::string_view cell);
// A number, a missing one, true or false.
bool is_value(std::string_view cell);
// Whether the mark in it could also separate thousands, as in 1,234.
bool may_be_grouped(std::string_view cell, char mark);

// Stores a value as values[index]; a missing one is NaN. False if the cell has none, or if it has the other mark than
// the table's where that could separate thousands.
bool parse_cell(std::string_view cell, char decimal_mark, Values values, size_t index);

}  // namespace hubble::io::text
