#include "io/text/particles.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "io/numbers.hpp"
#include "io/text/rows.hpp"
#include "io/text/table_units.hpp"
#include "io/tipsy/side_arrays.hpp"

namespace hubble::io::text {
namespace {

// Without a header the numbers are x, y, z and the mass. Among more columns, a fourth with negative values is no mass.
void name_by_place(Form& form, const std::shared_ptr<const Rows>& rows, const std::string& path) {
  const auto numbers = std::ranges::count(form.columns, true, &Column::numeric);
  for (size_t k = 0, place = 0; k < form.columns.size(); ++k) {
    Column& column = form.columns[k];
    if (!column.numeric) continue;
    const auto has_negatives = [&] {
      return std::ranges::any_of(sample({rows, k}, rows->count(), 4), [](double value) { return value < 0; });
    };
    if (place < 3) column.role = std::string(1, "xyz"[place]);
    if (place == 3 && (numbers == 4 || !has_negatives())) column.role = "mass";
    if (column.role.empty()) column.name = fmt::format("column{}", k + 1);
    ++place;
  }
  if (numbers > 4 && !form.has_unused_header) {
    warn("{}: no header names its {} columns, so the first are taken as x, y, z{}", path, numbers,
         find_role(form.columns, "mass") != nullptr ? " and mass" : "");
  }
}

// The kernels and the geometry take these to be in the file's units, so their values are converted. Any other
// quantity keeps its values, and has a unit of its own.
void add_role(SourcedPart& part, const Column& column, Source source, const TableUnits& units) {
  if (column.log_base != 0)
    source =
        derived({source}, [base = column.log_base](std::span<const double> row) { return std::pow(base, row[0]); });
  const std::optional<double> factor = units.factor_to_file(column);
  const double total = factor.value_or(1) * column.factor;
  part.set(column.role, total == 1 ? source : scaled(source, total));
  if (!factor)
    part.about.quantities.back().dimension = units.dimension_of(column, part.about.quantities.back().dimension);
}

SourcedPart part_of(Assembly& assembly, const Form& form, const std::shared_ptr<const Rows>& rows) {
  const TableUnits units(form, assembly);
  SourcedPart part{{.count = rows->count()}};
  for (size_t k = 0; k < form.columns.size(); ++k) {
    const Column& column = form.columns[k];
    // Words in a column that the picture needs are an error, which reading them tells. Other such columns are labels.
    const bool is_needed = column.role == "x" || column.role == "y" || column.role == "z" || column.role == "mass";
    if (!column.numeric && !is_needed) continue;
    const bool has_role = !column.role.empty() && column.role != "radius";
    if (has_role) add_role(part, column, {rows, k}, units);
    if (has_role && (column.stands_in || column.log_base != 0)) {
      assembly.note(fmt::format("Column '{}' is taken as {}{}", column.heading,
                                column.log_base != 0 ? "the logarithm of " : "", column.role));
    }
    if (column.factor != 1 && has_role)
      assembly.note("h is half the stored smoothing length, so that the kernel ends at 2h");
    if (column.name.empty() || (has_role && !column.stands_in) || part.about.has(column.name)) continue;
    part.set(column.name, {rows, k});
    if (column.log_base != 0) continue;  // The unit is not that of the logarithms.
    part.about.quantities.back().dimension = units.dimension_of(column, part.about.quantities.back().dimension);
  }
  return part;
}

}  // namespace

std::shared_ptr<const Snapshot> open(const FilePtr& file, Assembly assembly, const OpenOptions& options) {
  std::optional<Form> form = find_form(*file, {.roles = {"x", "y", "z"}, .unnamed_numbers = 3, .has_particles = true});
  if (!form) return nullptr;
  choose_frame(assembly, options);
  const auto rows = std::make_shared<const Rows>(file, *form);
  if (rows->count() == 0) return nullptr;
  if (!form->has_header) name_by_place(*form, rows, file->path());
  if (find_role(form->columns, "z") == nullptr) return nullptr;

  SourcedPart part = part_of(assembly, *form, rows);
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

}  // namespace hubble::io::text
