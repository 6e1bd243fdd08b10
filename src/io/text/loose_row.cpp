#include "io/text/loose_row.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace hubble::io::text {
namespace {

constexpr std::string_view any_separator = " \t,;|";

// A number, or one that begins with thousands, as 1.234,5 does.
bool is_one_number(std::string_view cell) {
  const size_t mark = cell.find_first_of(".,");
  return is_number(cell) || (mark != std::string_view::npos && may_be_grouped(cell.substr(0, mark + 4), cell[mark]) &&
                             cell.find_first_of(".,", mark + 1) == mark + 4 && is_number(cell.substr(mark + 1)));
}

// Whether a cell that is no number shows that the row changes its separator there. If not, it is a label.
bool has_more_numbers(std::string_view cell) {
  const Cells parts = words(cell, any_separator);
  return parts.empty() || is_number(parts[0]);
}

// At most `most` of the first cells, up to one that is no such number.
Cells leading(Cells cells, size_t most, bool (*is_wanted)(std::string_view)) {
  cells.resize(std::min(cells.size(), most));
  cells.erase(std::ranges::find_if_not(cells, is_wanted), cells.end());
  return cells;
}

}  // namespace

bool has_inner_comma(std::string_view cell) {
  const size_t comma = cell.find(',');
  return comma > 0 && comma < cell.size() - 1;
}

bool has_decimal_point(std::string_view cell) {
  return cell.find('.') != std::string_view::npos && !may_be_grouped(cell, '.');
}

LooseRow read_loose_row(std::string_view line, size_t count) {
  const std::string_view numbers = line.substr(0, line.find('#'));
  LooseRow row{.parted = leading(words(numbers, any_separator), count + 1, is_number)};
  const bool has_spare = row.parted.size() > count;
  row.parted.resize(row.parted.size() < count ? 0 : count);
  if (!row.parted.empty() && numbers.find(',') == std::string_view::npos) return row;

  for (const char separator : separators) {
    if (separator != ' ' && numbers.find(separator) == std::string_view::npos) continue;
    Cells cells = split_cells(line, separator);
    std::erase(cells, "");
    const auto other = std::ranges::find_if_not(cells, is_one_number);
    if (other != cells.end() && std::cmp_less(other - cells.begin(), count) && has_more_numbers(*other)) continue;
    cells = leading(std::move(cells), count, is_one_number);
    const bool is_whole = cells.size() == count && std::ranges::all_of(cells, is_number);
    if (std::ranges::none_of(cells, has_inner_comma)) {
      if (is_whole) return {.parted = row.parted.empty() ? cells : row.parted};  // Only these cells can have quotes.
      continue;
    }
    if (cells.size() + 1 < count) continue;
    const bool has_points = std::ranges::any_of(cells, has_decimal_point);
    if (is_whole && (!has_points || row.parted.empty())) return {.parted = row.parted, .decimal = cells};
    const auto has_thousands = [](std::string_view cell) { return !is_number(cell) || may_be_grouped(cell, ','); };
    if (has_spare && (!has_points || std::ranges::any_of(cells, has_thousands))) return {};
    row.may_be_short = !has_points;
    break;
  }
  return row;
}

}  // namespace hubble::io::text
