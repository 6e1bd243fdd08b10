// Settles what a heading leaves open, by the column's unit, its first values and the other columns. A magnitude may be
// headed m or H, and a catalogue may have several masses.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/text/cells.hpp"
#include "io/text/column.hpp"

namespace hubble::io::text {

// Takes its role from a column whose unit contradicts it, and notes which columns hold logarithms.
void heed_units(std::span<Column> columns, const std::string& path);

// For a first line that is taken as values, with more below it.
void warn_of_numbering(std::string_view line, const std::string& path);

// These are for tables of particles, and `rows` are the first ones. What stays open is warned of.
void choose_mass(std::span<Column> columns, std::span<const Cells> rows, const std::string& path);
void check_smoothing_length(std::span<Column> columns, std::span<const Cells> rows, const std::string& path);

}  // namespace hubble::io::text
