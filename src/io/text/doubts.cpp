#include "io/text/doubts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/text/column_unit.hpp"
#include "io/text/logarithm.hpp"

namespace hubble::io::text {
namespace {

bool is_among(std::string_view names, std::string_view name) { return std::ranges::count(words(names), name) > 0; }

bool has_unit_of(const Column& column, const UnitKind& kind) {
  const std::optional<NamedUnit> unit = find_column_unit(column.unit);
  return unit && unit->kind == kind;
}

// The column stays as a quantity, which must not have the role's name.
void dismiss(Column& column) {
  if (column.name == column.role) column.name += "_column";
  column.role.clear();
}

bool unit_contradicts_role(const Column& column) {
  if (!is_among("mass h radius", column.role)) return false;
  const std::string plain = lower(column.unit);
  if (plain.starts_with("mag") || plain.ends_with("mag") || is_among("ab vega", plain)) return true;
  if (column.name.size() > 1) return false;
  if (column.role != "mass" && is_among("1 - dex", plain)) return true;
  const std::optional<NamedUnit> unit = find_unit(column.unit);
  const UnitKind wanted = column.role == "mass" ? UnitKind{.mass = 1} : UnitKind{.length = 1};
  return unit && unit->kind != UnitKind{} && unit->kind != wanted;
}

// Whether the column has numbers in these rows, and all of them lie between the limits.
bool lies_within(std::span<const Cells> rows, size_t column, double low, double high) {
  bool has_numbers = false;
  for (const Cells& row : rows) {
    double value = 0;
    if (column >= row.size() || !parse_cell(row[column], '.', &value, 0) || std::isnan(value)) continue;
    if (value < low || value > high) return false;
    has_numbers = true;
  }
  return has_numbers;
}

// Nearly every object in a catalogue has an apparent magnitude in this range.
bool may_be_magnitudes(std::span<const Cells> rows, size_t column) { return lies_within(rows, column, 4, 35); }

bool speaks_of_mass(const Column& column) {
  const std::optional<Logarithm> logarithm = split_logarithm(column.unit);
  const Column linear{.unit = logarithm ? logarithm->of : column.unit};
  if (find_column_unit(linear.unit)) return has_unit_of(linear, {.mass = 1});
  const std::string name = lower(column.heading);
  const bool is_survey = name.find("2mass") != std::string::npos;
  return column.numeric && !is_survey && (name.find("mass") != std::string::npos || name.starts_with("logm"));
}

}  // namespace

void heed_units(std::span<Column> columns, const std::string& path) {
  for (Column& column : columns) {
    if (unit_contradicts_role(column)) dismiss(column);
    const std::optional<Logarithm> logarithm = split_logarithm(column.unit);
    if (logarithm && is_among("mass h density temperature", column.role)) {
      column.log_base = logarithm->base;
      column.unit = logarithm->of;
    }
    warn_of_doubtful_prefix(column.unit, path);
  }
}

void warn_of_numbering(std::string_view line, const std::string& path) {
  if (!counts_from_zero(line)) return;
  warn(
      "{}:1: '{}' is taken as values; if it is the heading that pandas gives, remove it, and if not, put a comment "
      "above it",
      path, line);
}

void choose_mass(std::span<Column> columns, std::span<const Cells> rows, const std::string& path) {
  std::vector<Column*> candidates;
  for (Column& column : columns) {
    if (column.role == "mass" && column.stands_in && !column.numeric) dismiss(column);
    if (column.role == "mass") candidates.push_back(&column);
  }
  std::ranges::stable_sort(candidates, {}, &Column::rank);

  // A bare m or M gives way to a column with a unit of mass, and to any other candidate if it looks like a magnitude.
  bool has_warned = false;
  while (!candidates.empty() && candidates[0]->name.size() == 1 && candidates[0]->unit.empty() &&
         candidates[0]->log_base == 0) {
    Column& letter = *candidates[0];
    const size_t place = &letter - columns.data();
    if (lies_within(rows, place, -35, -1)) {
      warn("{}: '{}' is negative, so it is taken as a magnitude, and not as the mass", path, letter.heading);
    } else if (candidates.size() > 1) {
      const Column& rival = *candidates[1];
      const bool gives_way = has_unit_of(rival, {.mass = 1}) || may_be_magnitudes(rows, place);
      warn("{}: '{}' is taken as the mass, and not '{}'; if that is wrong, head the right column mass", path,
           (gives_way ? rival : letter).heading, (gives_way ? letter : rival).heading);
      has_warned = true;
      if (!gives_way) break;
    } else {
      break;
    }
    dismiss(letter);
    candidates.erase(candidates.begin());
  }

  if (candidates.empty()) {
    const auto likely = std::ranges::find_if(columns, speaks_of_mass);
    if (likely != columns.end())
      warn("{}: each mass is taken as 1; if '{}' has the masses, head that column mass", path, likely->heading);
  } else if (candidates.size() > 1 && !has_warned && is_part_of_mass(*candidates[0])) {
    warn("{}: '{}' is taken as the mass, and not '{}'; if that is wrong, head the right column mass", path,
         candidates[0]->heading, candidates[1]->heading);
  }
}

void check_smoothing_length(std::span<Column> columns, std::span<const Cells> rows, const std::string& path) {
  const auto letter = std::ranges::find_if(columns, [](const Column& c) { return c.role == "h" && c.name == "H"; });
  if (letter == columns.end() || !letter->unit.empty() || std::ranges::count(columns, "h", &Column::role) > 1) return;
  const Column& x = *find_role(columns, "x");
  const bool is_like_magnitude = may_be_magnitudes(rows, letter - columns.begin());
  const auto is_band_or_element = [](const Column& column) { return is_among("J K Ks He", column.name); };
  if (std::ranges::any_of(columns, is_band_or_element) || (is_like_magnitude && !x.unit.empty())) {
    warn("{}: 'H' is taken as a magnitude or an abundance; if it is the smoothing length, head it h", path);
    dismiss(*letter);
  } else if (is_like_magnitude || x.name == lower(x.name)) {
    warn("{}: 'H' is taken as the smoothing length; head it h if it is that, and otherwise as in H_mag", path);
  }
}

}  // namespace hubble::io::text
