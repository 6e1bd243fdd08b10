#include "io/text/header.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "io/text/column_unit.hpp"

namespace hubble::io::text {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string_view uncommented(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" #%!/"), line.size()));
}

std::string_view spanning(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

// Between blanks, "Mass [1e10 Msun]" is one heading. "[Fe/H]" may be one too, so brackets that hold no known unit are
// joined to the heading before them only if `joins_all` is set.
Cells with_brackets_joined(const Cells& pieces, bool joins_all) {
  const auto is_open = [](std::string_view text) {
    return std::ranges::count(text, '[') + std::ranges::count(text, '(') >
           std::ranges::count(text, ']') + std::ranges::count(text, ')');
  };
  Cells whole, headings;
  for (const std::string_view piece : pieces) {
    if (!whole.empty() && is_open(whole.back()))
      whole.back() = spanning(whole.back(), piece);
    else
      whole.push_back(piece);
  }
  for (const std::string_view piece : whole) {
    const bool is_bracketed = piece.size() >= 2 && (piece[0] == '[' || piece[0] == '(') && piece[1] != '\'';
    const bool is_unit =
        is_bracketed && (joins_all || piece == "[K]" || find_column_unit(piece.substr(1, piece.size() - 2)));
    if (is_unit && !headings.empty())
      headings.back() = spanning(headings.back(), piece);
    else
      headings.push_back(piece);
  }
  return headings;
}

// Headings that have blanks in them, and two or more between them.
Cells between_gaps(std::string_view line) {
  Cells headings;
  for (const std::string_view word : words(line)) {
    if (!headings.empty() && word.begin() - headings.back().end() == 1)
      headings.back() = spanning(headings.back(), word);
    else
      headings.push_back(word);
  }
  return headings;
}

// Between the bars of IPAC and Markdown tables.
Cells between_bars(std::string_view line) {
  line = trim(line);
  if (line.starts_with('|')) line.remove_prefix(1);
  if (line.ends_with('|')) line.remove_suffix(1);
  return split_cells(line, '|');
}

// SKIRT describes its columns in free words. Its kernels end at the smoothing length, and Hubble's at twice that.
Column described_column(std::string_view description) {
  Column column = parse_heading(description);
  const std::string name = lower(column.name);
  if (!column.role.empty()) return column;
  column.rank = 1000;  // After every heading that is known by name.
  column.stands_in = true;
  if (name.ends_with(" mass")) column.role = "mass";
  if (name.ends_with(" mass density")) column.role = "density";
  if (name == "smoothing length" || name == "size h" || name == "size") {
    column.role = "h";
    column.factor = 0.5;
  }
  return column;
}

// The column that a comment describes, if it is the one of this number.
std::optional<Column> listed_column(std::string_view line, size_t number) {
  line = trim(uncommented(line));
  const std::string start = lower(line.substr(0, 6));
  const size_t keyword = start == "column" ? 6 : start.starts_with("col") ? 3 : 0;
  line = trim(line.substr(keyword));
  const std::string_view digits = line.substr(0, line.find_first_not_of("0123456789"));
  line = trim(line.substr(digits.size()));
  const bool has_mark = !line.empty() && std::string_view(":=)").find(line[0]) != npos;
  if (digits.empty() ? keyword == 0 || !has_mark : parse_count(digits) != number) return std::nullopt;
  if (has_mark || keyword > 0) return described_column(line.substr(has_mark ? 1 : 0));
  const Cells parts = words(line);
  if (parts.empty()) return std::nullopt;
  const size_t bracket = line.rfind(" [");
  return parse_heading(std::string(parts[0]).append(bracket == npos ? "" : line.substr(bracket)));
}

// The value after "key:" in a line of ECSV's YAML, which has an entry on one line in braces, or a key to a line.
std::optional<std::string_view> yaml_value(std::string_view line, std::string_view key) {
  for (size_t at = line.find(key); at != npos; at = line.find(key, at + 1)) {
    if (at > 0 && line[at - 1] != ' ' && line[at - 1] != '{') continue;
    const std::string_view value = trim(line.substr(at + key.size()));
    if (value.starts_with('\'') || value.starts_with('"')) return value.substr(1, value.find(value[0], 1) - 1);
    return trim(value.substr(0, value.find_first_of(",}")));
  }
  return std::nullopt;
}

void add_ecsv_units(Header& header, std::span<const std::string_view> above) {
  std::map<std::string_view, std::string_view> units;
  std::string_view name;
  for (const std::string_view line : above) {
    if (line.starts_with("# meta:")) break;
    name = yaml_value(line, "name:").value_or(name);
    if (const auto unit = yaml_value(line, "unit:")) units.emplace(name, *unit);
  }
  for (Column& column : header.columns) {
    if (units.contains(column.heading)) column.unit = with_standard_prefixes(units.at(column.heading));
  }
}

}  // namespace

size_t Header::named_width() const {
  size_t width = columns.size();
  while (width > 0 && columns[width - 1].heading.empty()) --width;
  return width;
}

bool Header::names(std::span<const std::string_view> roles) const {
  return std::ranges::all_of(roles, [&](std::string_view role) { return find_role(columns, role) != nullptr; });
}

std::vector<Header> readings_of(std::string_view line) {
  std::vector<Header> readings;
  const auto add = [&](char separator, const Cells& headings) {
    if (filled_width(headings) < 2 || std::ranges::count(headings, ",") + std::ranges::count(headings, ";") > 0) return;
    Header& header = readings.emplace_back(Header{line, separator});
    for (const std::string_view heading : headings) header.columns.push_back(parse_heading(heading));
  };
  std::string_view text = uncommented(line);
  const size_t colon = text.find(": ");  // As in "# columns: x y z".
  if (is_comment(line) && colon < text.find_first_of(",;\t[(")) text.remove_prefix(colon + 2);
  for (const char separator : {';', '\t', '|', ','}) add(separator, split_cells(text, separator));
  add(' ', between_bars(text));
  for (const bool joins_all : {true, false}) add(' ', with_brackets_joined(split_cells(text, ' '), joins_all));
  add(' ', between_gaps(text));
  return readings;
}

std::optional<Header> listed_columns(std::span<const std::string_view> above) {
  Header header{.is_list = true};
  for (const std::string_view line : above) {
    std::optional<Column> column = is_comment(line) ? listed_column(line, header.columns.size() + 1) : std::nullopt;
    if (!column) continue;
    if (header.columns.empty()) header.line = line;
    header.columns.push_back(std::move(*column));
  }
  return header.columns.size() < 2 ? std::nullopt : std::optional(header);
}

void add_units(Header& header, std::span<const std::string_view> above) {
  if (header.is_list) return;
  if (above.front().starts_with("# %ECSV")) add_ecsv_units(header, above);
  for (const std::string_view line : above) {
    if (line.data() <= header.line.data()) continue;
    const bool has_bars = header.separator == ' ' && line.starts_with('|');
    const std::string_view text = uncommented(line);
    Cells cells = has_bars ? between_bars(line) : split_cells(text, header.separator);
    for (std::string_view& cell : cells) {
      if (cell.size() >= 2 && (cell[0] == '[' || cell[0] == '(')) cell = cell.substr(1, cell.size() - 2);
    }
    const auto is_unit = [](std::string_view cell) { return find_column_unit(cell).has_value(); };
    if (cells.size() != header.columns.size() || std::ranges::count_if(cells, is_unit) < 3) continue;
    for (size_t k = 0; k < cells.size(); ++k) {
      if (header.columns[k].unit.empty()) header.columns[k].unit = cells[k];
    }
  }
}

}  // namespace hubble::io::text
