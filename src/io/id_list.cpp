#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/ids.hpp"
#include "io/lists.hpp"
#include "io/numbers.hpp"
#include "io/text/doubts.hpp"
#include "io/text/rows.hpp"

namespace hubble {
namespace {

using namespace io;
using namespace io::text;

int64_t id_in(std::string_view word, const File& file, uint64_t offset) {
  if (const std::optional<int64_t> id = parse_id(word)) return *id;
  throw data_error("{}, line {}: {:?} is not an id; the file should hold whole numbers, or a table with a column id",
                   file.path(), line_at(file, offset), word.substr(0, 24));
}

Cells id_words(std::string_view line) {
  return is_comment(line) ? Cells{} : words(line.substr(0, line.find('#')), " \t,;\"\x1a");
}

// The text below a line that is the one heading of a column of ids, and so without any titles above that.
std::optional<std::string_view> below_lone_heading(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = next_line(text);
    const Cells cells = id_words(line);
    if (cells.empty()) continue;
    if (std::ranges::all_of(cells, is_number)) break;
    const bool follows_index = line.find_first_of(",;\t") < line.find(cells[0]);
    const bool is_from_r = trim(line) == "\"x\"" || trim(line) == "\"V1\"";  // Its headings for a vector with no name.
    if (cells.size() == 1 && !follows_index && (is_from_r || parse_heading(cells[0]).role == "id")) return text;
  }
  return std::nullopt;
}

// Whether every row is a name in quotes and a bare value, as R writes a table of one column.
bool has_row_names(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(next_line(text));
    const size_t cells = id_words(line).size();
    if (cells > 0 && (cells != 2 || !line.starts_with('"') || std::ranges::count(line, '"') != 2)) return false;
  }
  return true;
}

// Every number of a text that lies at `start` in the file, in rows of any length.
std::vector<int64_t> ids_in_every_cell(const File& file, std::string_view text, uint64_t start, bool skips_first) {
  std::vector<int64_t> ids;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = next_line(rest);
    const uint64_t offset = start + (line.data() - text.data());
    const Cells cells = id_words(line);
    if (cells.empty()) continue;
    for (const std::string_view cell : split_cells(line, ',')) {
      // Only quotes leave a comma in a cell, which is how a spreadsheet protects one between thousands.
      if (cell.size() > 4 && cell[cell.size() - 4] == ',') id_in(cell, file, offset);
    }
    for (const std::string_view word : std::span(cells).subspan(skips_first ? 1 : 0)) {
      if (!ids.empty() || parse_heading(word).role != "id") ids.push_back(id_in(word, file, offset));
    }
  }
  return ids;
}

// A comment such as "# ids of stars" may happen to have as many words as a row has ids.
bool is_prose(const Column& column) {
  return std::ranges::count(words("ids list numbers particle of the in to for from at and"), lower(column.heading)) > 0;
}

// One column of any name beside an index with none, as R's write.csv and pandas save a vector.
std::optional<Form> indexed_form(std::string_view text) {
  std::string_view rest = without_byte_order_mark(text), line;
  while (!rest.empty() && !has_content(line)) line = next_line(rest);
  for (const char separator : {',', ';', '\t'}) {
    const Cells headings = split_cells(line, separator);
    if (filled_width(headings) == 2 && headings[0].empty() && !is_number(headings[1]))
      return Form{.start = text.size() - rest.size(), .separator = separator, .columns = std::vector<Column>(2)};
  }
  return std::nullopt;
}

// The column id of a table, or the one column of values beside an index.
std::optional<std::vector<int64_t>> ids_in_a_column(const FilePtr& file, std::string_view text) {
  std::optional<Form> form = find_form(*file, {{"id"}});
  if (!form) form = indexed_form(text);
  if (!form || (!form->has_header && form->columns.size() != 2)) return std::nullopt;
  const size_t column = form->has_header ? find_role(form->columns, "id") - form->columns.data() : 1;
  if (form->is_header_comment) {
    if (std::ranges::any_of(form->columns, is_prose)) return std::nullopt;
    warn("{}: the comment above its rows is taken as their header, so only column {} has ids", file->path(),
         column + 1);
  }
  const Rows rows(file, *form);
  std::vector<int64_t> ids;
  rows.for_each(0, rows.count(), [&](uint64_t, const Cells& cells, uint64_t offset) {
    ids.push_back(id_in(cells[column], *file, offset));
  });
  return ids;
}

}  // namespace

std::vector<int64_t> read_id_file(const std::string& path) {
  const std::string text = read_text_file(path);
  const FilePtr file = file_in_memory(path, text);
  const std::optional<std::string_view> below = below_lone_heading(without_byte_order_mark(text));
  std::optional<std::vector<int64_t>> ids = below ? std::nullopt : ids_in_a_column(file, text);
  const std::string_view cells = below.value_or(without_byte_order_mark(text));
  if (std::string_view rest = cells; !ids && !below) {
    const std::string_view first = next_line(rest);
    if (!trim(rest).empty()) warn_of_numbering(first, path);
  }
  if (!ids) ids = ids_in_every_cell(*file, cells, text.size() - cells.size(), below && has_row_names(cells));
  if (ids->empty()) throw data_error("{}: holds no ids; it should list whole numbers", path);
  return *ids;
}

}  // namespace hubble
