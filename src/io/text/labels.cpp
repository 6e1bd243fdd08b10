#include "io/text/labels.hpp"

#include "core/text.hpp"
#include "io/text/cells.hpp"

namespace hubble::io::text {

Marked judge_marks(std::string_view line, char separator, std::span<const Column> columns) {
  const bool begins_with_mark = is_comment(line);
  if (!begins_with_mark && line.find('#') == std::string_view::npos) return Marked::other;
  Cells cells;
  split_cells(line, separator, cells, false);
  if (cells.size() < columns.size() || filled_width(cells) > columns.size()) return Marked::other;
  if (separator == ' ' && cells[0] == "#") return Marked::other;
  const bool is_numbered = cells[0].size() > 1 && cells[0][0] == '#' &&
                           cells[0].find_first_not_of("0123456789", 1) == std::string_view::npos;
  const bool marks_number = begins_with_mark && columns[0].numeric && !cells[0].empty();
  if (marks_number) cells[0] = trim(cells[0].substr(1));
  size_t numbers = 0, damaged = 0;
  for (size_t k = 0; k < columns.size(); ++k) {
    numbers += columns[k].numeric && is_number(cells[k]) ? 1 : 0;
    damaged += columns[k].numeric && !is_value(cells[k]) ? 1 : 0;
  }
  // A damaged cell must not turn a numbered row into a comment, which would lose it unseen.
  if (is_numbered ? numbers <= damaged : numbers == 0 || damaged > 0) return Marked::other;
  if (marks_number) return Marked::commented_out;
  const bool is_label = !begins_with_mark || cells[0].empty() || is_numbered || trim(line).starts_with('"');
  return is_label ? Marked::row : Marked::doubtful;
}

}  // namespace hubble::io::text
