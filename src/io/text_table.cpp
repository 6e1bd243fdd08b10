#include "io/text_table.hpp"

#include <algorithm>
#include <map>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/numbers.hpp"
#include "io/tipsy/side_arrays.hpp"

namespace hubble::io {
namespace {

constexpr uint64_t row_spacing = 256;
constexpr std::string_view comment_marks = "#%!";

using Cells = std::vector<std::string_view>;

// Takes the next line off the text. The LF of a CRLF makes an empty line, which no one minds.
std::string_view next_line(std::string_view& text) {
  const size_t end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

// Not a comment, and not a spreadsheet's row of empty cells.
bool has_content(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t\f\v,;\"\x1a");
  return first != std::string_view::npos && comment_marks.find(line[first]) == std::string_view::npos;
}

std::string_view unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && (cell[0] == '"' || cell[0] == '\'') && cell.back() == cell[0];
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

// A separator of ' ' stands for any run of blanks.
void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  bool in_quotes = false;
  size_t begin = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    const bool ends_line = i == line.size() || (line[i] == '#' && !in_quotes);
    if (!ends_line && line[i] == '"') in_quotes = !in_quotes;
    if (!ends_line && (in_quotes || (line[i] != separator && !(separator == ' ' && line[i] == '\t')))) continue;
    const std::string_view cell = trim(line.substr(begin, i - begin));
    if (separator != ' ' || !cell.empty()) cells.push_back(unquoted(cell));
    begin = i + 1;
    if (ends_line) break;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

// A comma that is left in a cell is a decimal one, as European spreadsheets write it.
bool parse_cell(std::string_view cell, Values values, size_t index) {
  if (parse_into(cell, values, index)) return true;
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  return parse_into(pointed, values, index);
}

bool is_number(std::string_view cell) {
  double value = 0;
  return parse_cell(cell, &value, 0);
}

// "X [kpc]", "x(kpc)", "pos_x" and "x/kpc" are all x. Other columns keep their names.
std::string quantity_of(std::string_view heading) {
  static const std::map<std::string, std::string> known{{"m", "mass"},
                                                        {"mass", "mass"},
                                                        {"masses", "mass"},
                                                        {"id", "id"},
                                                        {"iord", "id"},
                                                        {"rho", "density"},
                                                        {"density", "density"},
                                                        {"h", "h"},
                                                        {"temperature", "temperature"},
                                                        {"temp", "temperature"},
                                                        {"metals", "metals"},
                                                        {"potential", "potential"},
                                                        {"tform", "tform"},
                                                        {"age", "age"}};
  const std::string_view name = trim(heading.substr(0, heading.find_first_of("[(/", 1)));
  std::string plain = lower(name);
  std::erase_if(plain, [](char c) { return c == '_' || c == ' ' || c == '-' || c == '.'; });
  for (std::string axis : {"x", "y", "z"}) {
    for (const std::string word : {"", "pos", "position", "coord"}) {
      if (plain == word + axis || plain == axis + word) return axis;
    }
    if (plain == "v" + axis || plain == "vel" + axis || plain == "velocity" + axis) return "v" + axis;
    if (lower(name).starts_with(axis + "_") && (plain.ends_with("pc") || plain.ends_with("cm"))) return axis;
  }
  const auto found = known.find(plain.starts_with("massms") ? "mass" : plain);
  return found == known.end() ? std::string(name) : found->second;
}

std::vector<std::string> headings_of(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of(" #%!"), line.size()));
  Cells cells;
  split_cells(line, separator, cells);
  if (cells.size() < 3) split_cells(line, separator = line.find(',') != std::string_view::npos ? ',' : ' ', cells);
  std::vector<std::string> names;
  for (const std::string_view cell : cells) {
    const bool is_unit = separator == ' ' && (cell.starts_with('[') || cell.starts_with('('));
    if (!is_unit) names.push_back(quantity_of(cell));
  }
  return names;
}

bool names_axes(const std::vector<std::string>& names) {
  return std::ranges::all_of(std::array{"x", "y", "z"},
                             [&](const char* axis) { return std::ranges::count(names, axis) > 0; });
}

struct Form {
  uint64_t start = 0;  // Of the first row of particles.
  char separator = ' ';
  std::vector<bool> numeric;       // For each cell of that row.
  std::vector<std::string> names;  // Empty without a header that names the axes.
};

// The first row of particles is all numbers, or has them wherever a header puts x, y and z.
std::optional<Form> form_at(std::string_view line, std::span<const std::string_view> before) {
  Cells cells;
  for (const char separator : {';', '\t', ',', ' '}) {
    split_cells(line, separator, cells);
    if (cells.size() < 3) continue;
    Form form{0, separator};
    for (const std::string_view cell : cells) form.numeric.push_back(is_number(cell));
    if (std::ranges::count(form.numeric, true) < 3) continue;
    // Runs of tabs that only align the columns are blanks.
    if (separator == '\t' && std::ranges::count(cells, "") > 0 && before.empty()) continue;
    for (auto heading = before.rbegin(); heading != before.rend() && form.names.empty(); ++heading) {
      std::vector<std::string> names = headings_of(*heading, separator);
      if (names.size() == cells.size() && names_axes(names)) form.names = std::move(names);
    }
    bool fits = true;
    for (size_t k = 0; k < cells.size(); ++k) {
      const bool is_axis =
          form.names.empty() ? !cells[k].empty() : form.names[k] == "x" || form.names[k] == "y" || form.names[k] == "z";
      fits &= form.numeric[k] || !is_axis;
    }
    if (fits) return form;
  }
  return std::nullopt;
}

std::optional<Form> find_form(const File& file) {
  constexpr size_t most_titles = 1000, head_bytes = 1 << 17;
  const std::string head = file.head(head_bytes);
  std::string_view rest = without_byte_order_mark(head);
  std::vector<std::string_view> before;
  while (!rest.empty() && before.size() < most_titles) {
    const std::string_view line = next_line(rest);
    std::optional<Form> form = has_content(line) ? form_at(line, before) : std::nullopt;
    if (form) {
      form->start = line.data() - head.data();
      return form;
    }
    if (!trim(line).empty()) before.push_back(line);
    // After a header, a row that begins with a number is no title: skipping it would lose a particle unseen.
    Cells cells = words(line, " \t,;");
    if (cells.size() >= 3 && std::ranges::count_if(cells, is_number) >= 2 && is_number(cells[0]) && has_content(line) &&
        (before.size() > 1 ? names_axes(headings_of(before[before.size() - 2], ' ')) ||
                                 names_axes(headings_of(before[before.size() - 2], ';'))
                           : is_number(cells[1]))) {
      throw data_error("{}:{}: is not a row of numbers; correct it, or name the columns in a header row", file.path(),
                       line_at(file, line.data() - head.data()));
    }
  }
  return std::nullopt;
}

class Rows final : public Table {
 public:
  Rows(FilePtr file, Form form) : file_(std::move(file)), form_(std::move(form)) {
    scan_text(*file_, [&](uint64_t offset, std::string_view piece) {
      for (std::string_view rest = piece; !rest.empty();) {
        const std::string_view line = next_line(rest);
        const uint64_t start = offset + (line.data() - piece.data());
        if (start >= form_.start && has_content(line) && count_++ % row_spacing == 0) offsets_.push_back(start);
      }
    });
    offsets_.push_back(file_->size());
  }

  uint64_t count() const { return count_; }

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    if (count == 0) return;
    const uint64_t begin = offsets_.at(first / row_spacing);
    const std::string text = file_->bytes_at(begin, offsets_.at((first + count - 1) / row_spacing + 1) - begin);
    std::string_view rest = text;
    Cells cells;
    for (uint64_t row = first - first % row_spacing; row < first + count;) {
      if (rest.empty())
        throw data_error("{}: has a line that is too long, or was changed while it was open", file_->path());
      const std::string_view line = next_line(rest);
      if (!has_content(line) || row++ < first) continue;
      const auto place = [&] {
        return fmt::format("{}:{}", file_->path(), line_at(*file_, begin + (line.data() - text.data())));
      };
      split_cells(line, form_.separator, cells);
      if (cells.size() != form_.numeric.size()) {
        throw data_error("{}: has {} values where the first row has {}; correct or remove the line", place(),
                         cells.size(), form_.numeric.size());
      }
      for (const Wanted& one : wanted) {
        if (parse_cell(cells[one.column], one.values, row - 1 - first)) continue;
        throw data_error("{}: '{}' is not a number; correct it", place(), cells[one.column].substr(0, 40));
      }
    }
  }

 private:
  FilePtr file_;
  Form form_;
  uint64_t count_ = 0;
  std::vector<uint64_t> offsets_;  // Of evenly spaced rows, and of the end.
};

// Without a header the numbers are x, y, z and the mass. Among more columns, a fourth with negative values is no mass.
std::vector<std::string> default_names(const Form& form, const std::shared_ptr<const Rows>& rows,
                                       const std::string& path) {
  const auto numbers = std::ranges::count(form.numeric, true);
  std::vector<std::string> names(form.numeric.size());
  for (size_t k = 0, place = 0; k < names.size(); ++k) {
    if (!form.numeric[k]) continue;
    const bool is_mass = place == 3 && (numbers == 4 || std::ranges::min(sample({rows, k}, rows->count(), 4)) >= 0);
    names[k] = place < 3 ? std::string(1, "xyz"[place]) : is_mass ? "mass" : fmt::format("column{}", k + 1);
    ++place;
  }
  if (numbers > 4) {
    warn("{}: no header names its {} columns, so the first are taken as x, y, z{}", path, numbers,
         std::ranges::count(names, "mass") > 0 ? " and mass" : "");
  }
  return names;
}

}  // namespace

std::shared_ptr<const Snapshot> open_text_table(const FilePtr& file, Assembly assembly, const OpenOptions& options) {
  const std::optional<Form> form = find_form(*file);
  if (!form) return nullptr;
  choose_frame(assembly, options);
  const auto rows = std::make_shared<const Rows>(file, *form);
  if (rows->count() == 0) return nullptr;
  const std::vector<std::string> names = form->names.empty() ? default_names(*form, rows, file->path()) : form->names;

  SourcedPart part{{.count = rows->count()}};
  for (size_t k = 0; k < names.size(); ++k) {
    const bool is_wanted = form->numeric[k] || names[k] == "mass";
    if (is_wanted && !names[k].empty() && !part.about.has(names[k])) part.set(names[k], {rows, k});
  }
  for (const std::string_view axis : {"x", "y", "z"}) {
    part.about.double_positions |= needs_doubles(sample(part.at(axis), part.about.count, 4));
  }
  if (!part.about.has("mass")) {
    part.set("mass", constant(1));
    assembly.note("There is no column of masses, so each is taken as 1");
  }
  assembly.note("A table names no family, so the particles are taken as dark");
  assembly.info.format = "text";
  assembly.parts.push_back(std::move(part));
  apply_given_units(assembly.info.units, options);
  tipsy::add_given_arrays(assembly, options);
  return std::make_shared<AssembledSnapshot>(std::move(assembly));
}

}  // namespace hubble::io
