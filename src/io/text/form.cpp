#include "io/text/form.hpp"

#include <algorithm>
#include <set>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/numbers.hpp"
#include "io/text/cds.hpp"
#include "io/text/doubts.hpp"
#include "io/text/header.hpp"
#include "io/text/labels.hpp"
#include "io/text/loose_row.hpp"

namespace hubble::io::text {
namespace {

constexpr size_t most_titles = 1000, most_sampled_rows = 200, head_bytes = 1 << 17;
constexpr std::string_view any_separator = " \t,;|\"";

bool is_digits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

class FormFinder {
 public:
  FormFinder(const File& file, const Purpose& purpose) : file_(file), purpose_(purpose), head_(file.head(head_bytes)) {
    std::string_view rest = without_byte_order_mark(head_);
    while (!rest.empty() && lines_.size() < most_titles + most_sampled_rows) {
      const std::string_view line = next_line(rest);
      const bool is_cut_short = rest.empty() && head_.size() == head_bytes && !lines_.empty();
      if (!trim(line).empty() && !is_cut_short) lines_.push_back(line);
    }
  }

  std::optional<Form> find() {
    if (const std::optional<CdsTable> table = find_cds_table(lines_)) return form_of(*table);
    for (; first_ < std::min(lines_.size(), most_titles); ++first_) {
      if (has_content(lines_[first_]) && !is_numbering()) {
        if (std::optional<Form> form = form_of_first_row()) return finished(std::move(*form));
      }
      // Where a header is a must, a row that does not fit it shows that this is no such table.
      const bool is_row =
          has_content(lines_[first_]) && std::ranges::any_of(words(lines_[first_], any_separator), is_number);
      if (purpose_.unnamed_numbers == 0 && !headers_.empty() && is_row) break;
      take_as_title();
    }
    refuse_any_damaged_row();
    return std::nullopt;
  }

 private:
  std::span<const std::string_view> above() const { return std::span(lines_).first(first_); }
  uint64_t offset_of(std::string_view line) const { return line.data() - head_.data(); }
  std::string place_of(std::string_view line) const {
    return fmt::format("{}:{}", file_.path(), line_at(file_, offset_of(line)));
  }

  std::vector<Cells> first_rows(char separator) const {
    std::vector<Cells> rows;
    for (const std::string_view line : std::span(lines_).subspan(first_)) {
      if (has_content(line) && rows.size() < most_sampled_rows) rows.push_back(split_cells(line, separator));
    }
    return rows;
  }

  Form form_of(const CdsTable& table) {
    if (!Header{.columns = table.columns}.names(purpose_.roles)) {
      throw data_error(
          "{}: is a machine-readable (CDS) table with no column labelled {}; relabel the one that is meant",
          file_.path(), *std::ranges::find_if(purpose_.roles, [&](std::string_view role) {
            return find_role(table.columns, role) == nullptr;
          }));
    }
    first_ = table.first_row;
    if (first_ == lines_.size() || lines_[first_].starts_with("(End)"))
      throw data_error("{}: describes a CDS table, but has no rows; append them to the description", file_.path());
    Form form{
        .start = offset_of(lines_[first_]), .columns = table.columns, .has_header = true, .has_fixed_places = true};
    std::vector<Cells> rows(std::min(lines_.size() - first_, most_sampled_rows));
    for (size_t k = 0; k < rows.size(); ++k) cut_cells(lines_[first_ + k], form.columns, rows[k]);
    settle_roles(form, rows);
    return form;
  }

  void settle_roles(Form& form, std::span<const Cells> rows) const {
    heed_units(form.columns, file_.path());
    if (purpose_.has_particles) {
      choose_mass(form.columns, rows, file_.path());
      check_smoothing_length(form.columns, rows, file_.path());
    }
    tell_apart(form.columns, file_.path());
  }

  // Overwrites the comment marks in the labels below a header, in this copy of the head, so that those rows count.
  void mask_labels(Header header) {
    std::vector<bool> has_values(header.columns.size());
    for (const Cells& row : first_rows(header.separator)) {
      for (size_t k = 0; k < std::min(row.size(), has_values.size()); ++k)
        has_values[k] = has_values[k] || (is_value(row[k]) && !is_missing(row[k]));
    }
    for (size_t k = 0; k < has_values.size(); ++k) {
      const std::string& role = header.columns[k].role;
      header.columns[k].numeric = has_values[k] || std::ranges::count(purpose_.roles, role) > 0;
    }
    const auto is_mark = [](char c) { return c == '#' || c == '%' || c == '!'; };
    for (const std::string_view line : std::span(lines_).subspan(first_ + 1)) {
      if (judge_marks(line, header.separator, header.columns) == Marked::row)
        std::ranges::replace_if(std::span(head_).subspan(offset_of(line), line.size()), is_mark, '_');
    }
  }

  // For columns without names pandas writes "0,1,2", after an empty cell if there is an index. Without the index only
  // the fractions in the next row tell that from a particle.
  bool is_numbering() const {
    const std::string_view line = lines_[first_];
    if (first_ > 0 || lines_.size() < 2) return false;
    if (line.starts_with(',')) return counts_from_zero(line.substr(1));
    return counts_from_zero(line) && line.size() >= 5 && std::ranges::count(lines_[1], '.') >= 3;
  }

  // A row that cannot be read must not pass for a title: that would lose a particle unseen.
  void take_as_title() {
    const std::string_view line = lines_[first_];
    if (is_numbering()) {
      numbering_ = line;
      return;
    }
    std::vector<Header> readings = readings_of(line);
    std::erase_if(readings, [&](const Header& header) { return !header.names(purpose_.roles); });
    if (!readings.empty()) damaged_.reset();
    if (!readings.empty() && !is_comment(line) && headers_.empty()) mask_labels(readings.front());
    headers_.insert(headers_.begin(), readings.begin(), readings.end());
    if (!readings.empty() || !has_content(line) || damaged_) return;
    const Cells cells = words(line, any_separator);
    const auto numbers = static_cast<size_t>(std::ranges::count_if(cells, is_number));
    const bool begins_as_row = numbers >= 2 && is_number(cells[0]) && (is_number(cells[1]) || is_number(cells.back()));
    const bool is_under_header =
        !headers_.empty() && numbers >= 2 && (2 * numbers >= cells.size() || is_number(cells[0]));
    if ((begins_as_row && (cells.size() >= 3 || purpose_.is_ragged)) || is_under_header) damaged_ = line;
  }

  void refuse_any_damaged_row() const {
    if (!damaged_ || purpose_.unnamed_numbers == 0) return;
    const char* remedy = std::ranges::count(*damaged_, '"') % 2 != 0 ? "a cell in quotes must end on its line"
                         : headers_.empty() ? "correct it, or name the columns x, y and z in a header row"
                                            : "write them without words or thousands separators";
    throw data_error("{}: '{}' is not a row of {} or more plain numbers; {}", place_of(*damaged_),
                     trim(file_.bytes_at(offset_of(*damaged_), damaged_->size())).substr(0, 60),
                     purpose_.unnamed_numbers, remedy);
  }

  // R and pandas give the column of row names no heading. Only R's quotes and pandas's indent make that certain.
  bool has_row_names(const Header& header, char separator) const {
    if (is_comment(header.line)) return false;
    const std::string_view row = lines_[first_];
    const std::vector<Cells> rows = first_rows(separator);
    if (row.starts_with('"') || !is_value(rows[0][0])) return true;
    bool are_digits = true, count_up = rows.size() > 1;
    for (size_t k = 0; k < rows.size(); ++k) {
      are_digits &= !rows[k].empty() && is_digits(rows[k][0]);
      count_up &= are_digits && parse_count(rows[k][0]) == parse_count(rows[0][0]).value_or(0) + k;
    }
    if (are_digits && header.line.starts_with(' ') && !row.starts_with(' ')) return true;
    if (count_up)
      warn("{}: the header names one column fewer than the rows have, so the first is taken as row numbers",
           file_.path());
    return count_up;
  }

  std::optional<Form> fitted(Header header, char separator, const Cells& cells) const {
    const size_t filled = filled_width(cells), named = header.named_width();
    const auto is_unnamed = [](const Column& column) { return column.heading.empty(); };
    // Runs of tabs that only align the columns are blanks.
    if (header.separator == '\t' && std::any_of(header.columns.begin() + 1, header.columns.begin() + named, is_unnamed))
      return std::nullopt;
    const bool fits = std::max(filled, named) <= std::min(cells.size(), header.columns.size());
    if (!fits && cells.size() != header.columns.size() + 1) return std::nullopt;
    const size_t shift = fits ? 0 : 1;
    for (const std::string_view role : purpose_.roles) {
      const auto has_value = [&](const Column& column) {
        return column.role == role && is_value(cells[&column - header.columns.data() + shift]);
      };
      if (std::ranges::none_of(header.columns, has_value)) return std::nullopt;
    }
    if (!fits && !has_row_names(header, separator)) return std::nullopt;
    add_units(header, above());
    if (!fits) header.columns.insert(header.columns.begin(), Column{});
    header.columns.resize(std::max(filled, named + shift));
    return Form{.separator = separator,
                .columns = header.columns,
                .has_header = true,
                .is_header_comment = is_comment(header.line)};
  }

  std::optional<Form> form_of_first_row() {
    const std::string_view line = lines_[first_];
    if (line.find_first_of("0123456789") == std::string_view::npos && lower(line).find("nan") == std::string::npos)
      return std::nullopt;
    list_ = listed_columns(above());
    if (list_ && !list_->names(purpose_.roles)) list_.reset();
    std::optional<Form> unnamed;
    for (const char separator : separators) {
      const Cells cells = split_cells(line, separator);
      const auto numbers = static_cast<size_t>(std::ranges::count_if(cells, is_number));
      if (cells.size() < 2 || numbers == 0) continue;
      for (const Header& header : headers_) {
        if (std::optional<Form> form = fitted(header, separator, cells)) return form;
      }
      if (std::optional<Form> form = list_ ? fitted(*list_, separator, cells) : std::nullopt) return form;
      const size_t filled = filled_width(cells);
      const bool only_aligns = separator == '\t' && std::count(cells.begin(), cells.begin() + filled, "") > 0;
      if (!unnamed && !only_aligns && numbers >= purpose_.unnamed_numbers && std::ranges::all_of(cells, is_value))
        unnamed = Form{.separator = separator, .columns = std::vector<Column>(filled)};
    }
    if (purpose_.unnamed_numbers == 0) return numbering_.empty() ? std::nullopt : unnamed;
    if (!purpose_.is_ragged || numbering_.starts_with(',')) return unnamed;
    if (!read_loose_row(line, purpose_.unnamed_numbers).has_reading()) return std::nullopt;
    return Form{.separator = unnamed ? unnamed->separator : ' ',
                .columns = std::vector<Column>(purpose_.unnamed_numbers),
                .loose_numbers = purpose_.unnamed_numbers};
  }

  // A header that names the columns, but has too few or too many for the rows.
  void check_misfit(const Header& header, const Form& form) const {
    const Cells cells = split_cells(lines_[first_], form.separator);
    const std::string counts = fmt::format("{}: the header names {} columns, but the first row has {} values",
                                           place_of(header.line), header.named_width(), filled_width(cells));
    if (form.separator == ',' && cells.size() >= header.named_width() + 2 &&
        lines_[first_].find('.') == std::string_view::npos && header.separator == ',')
      throw data_error("{}; if they have decimal commas, save the table with points or with semicolons", counts);
    const bool begins_alike =
        std::ranges::equal(std::span(header.columns).first(purpose_.roles.size()), purpose_.roles, {}, &Column::role);
    if (!begins_alike && (header.is_list || !is_comment(header.line)))
      throw data_error("{}; give each column one heading, in quotes if it has blanks", counts);
    warn("{}, so it is not used, and the first columns are taken as x, y and z", counts);
  }

  // A line of words that are as many as the columns, or lines that speak of x, y and z.
  std::optional<std::string_view> likely_header(const Form& form) const {
    if (!numbering_.empty()) return numbering_;
    if (const std::optional<Header> list = listed_columns(above())) return list->line;
    const size_t width = filled_width(split_cells(lines_[first_], form.separator));
    std::set<std::string> roles;
    for (const std::string_view line : above()) {
      for (const Header& header : readings_of(line)) {
        const size_t named = header.named_width();
        const auto is_a_number = [](const Column& column) { return is_number(column.heading); };
        const bool fits = named == width || (named + 1 == width && named >= 3 && !is_comment(line));
        if (fits && std::ranges::none_of(header.columns, is_a_number)) return line;
        for (const Column& column : header.columns) roles.insert(column.role);
      }
      if (roles.contains("x") && roles.contains("y") && roles.contains("z")) return line;
    }
    return std::nullopt;
  }

  void report_unused_header(Form& form) const {
    if (list_ || !headers_.empty()) {
      check_misfit(list_ ? *list_ : headers_.front(), form);
      form.has_unused_header = true;
    } else if (const std::optional<std::string_view> line = likely_header(form)) {
      warn("{}: this header is not used, since no columns are found to be x, y and z; the first are taken as those",
           place_of(*line));
      form.has_unused_header = true;
    }
    // The index that pandas puts first has an empty heading.
    const auto has_index = [&](std::string_view line) {
      const Cells headings = split_cells(line, form.separator);
      return has_content(line) && headings.size() == form.columns.size() && headings[0].empty() &&
             filled_width(headings) == headings.size();
    };
    if (form.loose_numbers == 0 && first_ > 0 && has_index(above().back())) form.columns[0].numeric = false;
  }

  // A column is numeric if the first of its cells that is not missing is. One that is empty and unnamed is none.
  void sample_rows(Form& form) const {
    const std::vector<Cells> rows = first_rows(form.separator);
    bool has_points = false, has_sure_commas = false, has_commas = false;
    for (size_t k = 0; k < form.columns.size(); ++k) {
      Column& column = form.columns[k];
      bool is_settled = false;
      for (const Cells& row : rows) {
        if (k >= row.size() || is_missing(row[k])) continue;
        if (!std::exchange(is_settled, true)) column.numeric &= is_value(row[k]);
        if (!column.numeric || !is_number(row[k])) continue;
        const bool has_comma = row[k].find(',') < row[k].size() - 1;
        has_points |= row[k].find('.') != std::string_view::npos;
        has_commas |= has_comma;
        has_sure_commas |= has_comma && !may_be_grouped(row[k], ',');
      }
      if (!is_settled && column.name.empty()) column.numeric = false;
    }
    if (has_sure_commas || (!has_points && form.separator == ';')) {
      form.decimal_mark = ',';
    } else if (has_commas && !has_points && form.separator != ',') {
      warn("{}: commas such as that of 1,234 are taken as decimal ones; if they separate thousands, remove them",
           file_.path());
      form.decimal_mark = ',';
    }
  }

  Form finished(Form form) const {
    refuse_any_damaged_row();
    form.start = offset_of(lines_[first_]);
    if (form.has_header) {
      sample_rows(form);
      settle_roles(form, first_rows(form.separator));
      form.universe = read_rockstar_comments(above(), form.columns);
    } else {
      if (purpose_.unnamed_numbers > 0) report_unused_header(form);
      if (first_ == 0 && lines_.size() > 1) warn_of_numbering(lines_[0], file_.path());
      if (form.loose_numbers == 0) sample_rows(form);
    }
    for (const std::string_view line : above()) {
      if (is_digits(trim(line)) && line != numbering_) form.stated_rows = parse_count(line);
    }
    return form;
  }

  const File& file_;
  const Purpose& purpose_;
  std::string head_;
  std::vector<std::string_view> lines_;  // Those that are not blank.
  size_t first_ = 0;                     // The line that is tried as the first row.
  std::vector<Header> headers_;          // Those above it that name the roles, the nearest first.
  std::optional<Header> list_;           // Likewise, with a line for each column.
  std::string_view numbering_;
  std::optional<std::string_view> damaged_;
};

}  // namespace

std::optional<Form> find_form(const File& file, const Purpose& purpose) { return FormFinder(file, purpose).find(); }

}  // namespace hubble::io::text
