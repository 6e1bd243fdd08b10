#include "io/text/cells.hpp"

#include <algorithm>
#include <string>

#include "core/text.hpp"
#include "io/numbers.hpp"

namespace hubble::io::text {
namespace {

std::string_view unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && (cell[0] == '"' || cell[0] == '\'') && cell.back() == cell[0];
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

// With a point for a decimal comma, and a hyphen for a typeset minus sign.
std::string plainly(std::string_view cell) {
  constexpr std::string_view minus = "−";
  std::string plain(cell);
  std::ranges::replace(plain, ',', '.');
  for (size_t at = plain.find(minus); at != std::string::npos; at = plain.find(minus))
    plain.replace(at, minus.size(), 1, '-');
  return plain;
}

// The number that a word stands for, or an empty string.
std::string_view meaning_of(std::string_view cell) {
  if (is_missing(cell)) return "nan";
  const std::string word = lower(cell);
  return word == "true" ? "1" : word == "false" ? "0" : "";
}

// A spreadsheet's error value, such as #N/A, begins no comment: at the start of a line that would lose the row unseen.
bool begins_comment(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const std::string_view word = text.substr(0, text.find_first_of("!?#", 1));
  const bool is_error =
      word.size() < text.size() && std::ranges::count(words("#DIV/0 #VALUE #REF #NAME #NUM #NULL"), word) > 0;
  return !is_error && !text.starts_with("#N/A");
}

}  // namespace

std::string_view next_line(std::string_view& text) {
  const size_t end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

bool is_comment(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t\f\v,;\"");
  return first != std::string_view::npos &&
         (begins_comment(line.substr(first)) || line[first] == '%' || line[first] == '!');
}

bool has_content(std::string_view line) {
  return line.find_first_not_of(" \t\f\v,;\"\x1a|-=+:`") != std::string_view::npos && !is_comment(line);
}

void split_cells(std::string_view line, char separator, Cells& cells, bool ends_at_comment) {
  cells.clear();
  bool in_quotes = false;
  size_t begin = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    const bool ends_line =
        i == line.size() || (line[i] == '#' && ends_at_comment && !in_quotes && begins_comment(line.substr(i)));
    if (!ends_line && line[i] == '"') in_quotes = !in_quotes;
    if (!ends_line && (in_quotes || (line[i] != separator && !(separator == ' ' && line[i] == '\t')))) continue;
    const std::string_view cell = trim(line.substr(begin, i - begin));
    if (separator != ' ' || !cell.empty()) cells.push_back(unquoted(cell));
    begin = i + 1;
    if (ends_line) break;
  }
}

Cells split_cells(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  return cells;
}

bool counts_from_zero(std::string_view line) {
  std::string counted = "0";
  for (int k = 1; counted.size() < line.size(); ++k) counted += ',' + std::to_string(k);
  return line == counted;
}

size_t filled_width(const Cells& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool is_number(std::string_view cell) { return parse_number(cell) || parse_number(plainly(cell)); }

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 9> spellings{"", "na", "n/a", "#n/a", "<na>", "null", "none", "--", "-"};
  return std::ranges::count(spellings, lower(cell)) > 0;
}

bool is_value(std::string_view cell) { return is_number(cell) || !meaning_of(cell).empty(); }

bool may_be_grouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() > 7 || cell[0] == '0' || cell[cell.size() - 4] != mark) return false;
  return std::ranges::count_if(cell, [](char c) { return c < '0' || c > '9'; }) == 1;
}

bool parse_cell(std::string_view cell, char decimal_mark, Values values, size_t index) {
  if (may_be_grouped(cell, decimal_mark == ',' ? '.' : ',')) return false;
  if (parse_into(cell, values, index) || parse_into(plainly(cell), values, index)) return true;
  return !std::holds_alternative<int64_t*>(values) && parse_into(meaning_of(cell), values, index);
}

}  // namespace hubble::io::text
