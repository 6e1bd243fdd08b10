#include "io/text/cds.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/text/column_unit.hpp"

namespace hubble::io::text {
namespace {

bool is_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= 6 && line.find_first_not_of("-=") == std::string_view::npos;
}

// As in " 5- 9  F5.1  km/s  vx  The velocity". Lines that only continue an explanation give nothing.
std::optional<Column> described_column(std::string_view line) {
  const size_t format = std::min(line.find_first_not_of(" -0123456789"), line.size());
  const auto bytes = words(line.substr(0, format), " -"), rest = words(line.substr(format));
  if (bytes.empty() || bytes.size() > 2 || rest.size() < 3) return std::nullopt;
  const uint64_t first = parse_count(bytes.front()).value_or(0), last = parse_count(bytes.back()).value_or(0);
  const bool is_format = std::string_view("AIFE").find(line[format]) != std::string_view::npos &&
                         parse_number(rest[0].substr(1)).has_value();
  if (!is_format || first == 0 || last < first) return std::nullopt;
  Column column = parse_heading(rest[2]);
  // Square brackets mark the logarithm of a unit, and dashes the lack of one.
  const bool has_unit = rest[1].find_first_not_of("-[]") != std::string_view::npos;
  if (has_unit) column.unit = with_standard_prefixes(rest[1]);
  if (rest[1].starts_with('[')) column.unit = has_unit ? "log" + column.unit : "dex";
  column.numeric = line[format] != 'A';
  column.first_byte = first - 1;
  column.bytes = last - first + 1;
  return column;
}

}  // namespace

std::optional<CdsTable> find_cds_table(std::span<const std::string_view> lines) {
  const auto begins = [](std::string_view line) { return lower(line.substr(0, 24)) == "byte-by-byte description"; };
  CdsTable table;
  bool is_described = false;
  for (size_t k = std::ranges::find_if(lines, begins) - lines.begin(); k < lines.size(); ++k) {
    if (is_rule(lines[k])) {
      is_described = !table.columns.empty();
      table.first_row = k + 1;
    } else if (std::optional<Column> column = is_described ? std::nullopt : described_column(lines[k])) {
      table.columns.push_back(std::move(*column));
    }
  }
  return is_described ? std::optional(table) : std::nullopt;
}

void cut_cells(std::string_view line, std::span<const Column> columns, Cells& cells) {
  cells.clear();
  for (const Column& column : columns)
    cells.push_back(trim(line.substr(std::min(column.first_byte, line.size()), column.bytes)));
}

}  // namespace hubble::io::text
