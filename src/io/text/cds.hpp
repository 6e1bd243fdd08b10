// The machine-readable tables of the journals and the CDS, whose "Byte-by-byte Description" gives each column's place
// in the line, its unit and its label.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/column.hpp"

namespace hubble::io::text {

struct CdsTable {
  std::vector<Column> columns;
  size_t first_row = 0;  // Among the lines. It is their count if no rows follow the description.
};

// Nothing if the lines have no such description.
std::optional<CdsTable> find_cds_table(std::span<const std::string_view> lines);

// The cells of a row of such a table. A blank one is a missing value.
void cut_cells(std::string_view line, std::span<const Column> columns, Cells& cells);

}  // namespace hubble::io::text
