#include "io/halos/text_columns.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace hubble::io::halos {

TextColumns::TextColumns(std::span<const std::string> paths) {
  std::vector<FilePtr> pieces(paths.size());
  std::ranges::transform(paths, pieces.begin(), open_file);
  const FilePtr file = pieces.size() == 1 ? pieces[0] : join_files(std::move(pieces));
  if (const std::optional<text::Form> form = text::find_form(*file, {.roles = {"x", "y", "z"}})) {
    form_ = *form;
    rows_ = std::make_shared<const text::Rows>(file, form_);
  } else if (text::Rows(file, {}).count() > 0) {
    throw data_error("{}: its first row does not fit its header; the file is cut short or damaged, so copy it again",
                     paths[0]);
  }
}

TextColumns::TextColumns(const FilePtr& file, text::Form form)
    : form_(std::move(form)), rows_(std::make_shared<const text::Rows>(file, form_)) {}

const text::Column* TextColumns::find(std::string_view names) const {
  const auto plain = [](std::string_view name) {
    std::string letters = lower(name);
    std::erase_if(letters, [](char c) { return c == '_' || c == ' '; });
    return letters;
  };
  for (const std::string_view name : words(names)) {
    const auto is_it = [&](const text::Column& column) { return plain(column.name) == plain(name); };
    if (const auto found = std::ranges::find_if(form_.columns, is_it); found != form_.columns.end()) return &*found;
  }
  return nullptr;
}

Source TextColumns::source_of(const text::Column& column) const {
  Source stored{rows_, static_cast<size_t>(&column - form_.columns.data())};
  if (column.log_base == 0) return stored;
  return derived({stored}, [base = column.log_base](std::span<const double> row) { return std::pow(base, row[0]); });
}

void TextColumns::feed(HaloSources& sources, const std::string& member, std::string_view names, double factor) const {
  if (const text::Column* column = find(names)) sources.add(member, source_of(*column), factor);
}

void TextColumns::keep(HaloSources& sources, std::string_view names, const Dimension& dimension,
                       const Scales& scales) const {
  for (const std::string_view name : words(names)) {
    if (const text::Column* column = find(name))
      sources.keep(column->name, source_of(*column), scales.of(dimension), dimension);
  }
}

}  // namespace hubble::io::halos
