// A row whose numbers are parted by any mix of blanks, commas and semicolons. A comma between digits may then part two
// numbers or be a decimal mark, so the row can have two readings.
#pragma once

#include <string_view>

#include "io/text/cells.hpp"

namespace hubble::io::text {

// Each reading has the numbers that were asked for, or is empty.
struct LooseRow {
  Cells parted;               // Every comma parts two numbers.
  Cells decimal;              // Some comma is a decimal mark.
  bool may_be_short = false;  // With decimal commas it would lack one number, as "1 2 860,3" lacks a fourth.

  bool has_reading() const { return !parted.empty() || !decimal.empty(); }
};

// Of the first `count` numbers of a line. A row has no reading if parting it at its commas gives numbers to spare while
// it looks like one that is short, as "0,25;0,75;0,5" does, or like one with thousands, as "1.234,5;6;7;8" does.
LooseRow read_loose_row(std::string_view line, size_t count);

bool has_inner_comma(std::string_view cell);
// A point that cannot be one between thousands.
bool has_decimal_point(std::string_view cell);

}  // namespace hubble::io::text
