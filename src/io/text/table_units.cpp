#include "io/text/table_units.hpp"

#include <cmath>

#include "core/log.hpp"
#include "io/constants.hpp"
#include "io/text/column_unit.hpp"

namespace hubble::io::text {
namespace {

// In physical kpc, solar masses and seconds. 0 if that takes an h or an expansion factor that the table does not give.
double physical_size(const NamedUnit& unit, const Universe& universe) {
  if ((unit.little_h != 0 && universe.little_h == 0) || (unit.comoving != 0 && universe.expansion == 0)) return 0;
  return static_cast<double>(unit.size) * std::pow(universe.little_h, unit.little_h) *
         std::pow(universe.expansion, unit.comoving);
}

// The same in kpc, solar masses, km/s and Gyr.
double shown_size(const NamedUnit& unit, const Universe& universe) {
  const Dimension powers = file_dimension(unit.kind);
  return physical_size(unit, universe) * std::pow(cm_per_kpc / 1e5, powers.velocity) /
         std::pow(seconds_per_gyr, powers.time);
}

double rounded_to_one(double ratio) { return std::abs(ratio - 1) < 1e-12 ? 1 : ratio; }

}  // namespace

double unit_ratio(const Column& from, const Column& to, const Universe& universe, const std::string& path) {
  if (from.unit.empty() || to.unit.empty() || from.unit == to.unit) return 1;
  const std::optional<NamedUnit> a = find_column_unit(from.unit), b = find_column_unit(to.unit);
  if (a && b && a->kind == b->kind) {
    if (a->little_h == b->little_h && a->comoving == b->comoving) return rounded_to_one(hubble::unit_ratio(*a, *b));
    const double ratio = physical_size(*a, universe) / physical_size(*b, universe);
    if (std::isnormal(ratio)) return ratio;
  }
  throw data_error("{}: '{}' is in {}, which cannot be converted to the {} of '{}'; give both the same unit", path,
                   from.name, from.unit, to.unit, to.name);
}

TableUnits::TableUnits(const Form& form, Assembly& assembly) : form_(form), path_(assembly.info.path) {
  const Universe& universe = form.universe;
  const std::optional<NamedUnit> position = find_column_unit(find_role(form.columns, "x")->unit);
  units_.little_h = universe.little_h;
  units_.per_h = position && position->little_h == -1 && universe.little_h > 0;
  units_.cosmological = position && position->comoving != 0 && universe.expansion > 0;
  units_.expansion = units_.cosmological ? universe.expansion : 1;
  units_.velocity_power = 0;
  const auto size_of = [&](std::string_view role, const UnitKind& kind) {
    const Column* column = find_role(form.columns, role);
    if (column == nullptr || column->unit.empty()) return 0.0;
    const std::optional<NamedUnit> unit = find_column_unit(column->unit);
    const bool fits = unit && unit->kind == kind;
    const double size = fits ? shown_size(*unit, universe) : 0;
    if (size > 0)
      units_.source = "the table's header";
    else
      assembly.note(
          fmt::format("The unit of {} is left unknown: {} {}", role, column->unit,
                      fits ? "depends on h or a, which the table does not give" : "is none that Hubble knows for it"));
    return size;
  };
  units_.length_kpc = size_of("x", {.length = 1}) * units_.h_divisor() / units_.expansion;
  units_.mass_msun = size_of("mass", {.mass = 1}) * units_.h_divisor();
  units_.velocity_kms = size_of("vx", {.length = 1, .time = -1});
  if (units_.cosmological) {
    assembly.info.time = units_.expansion;
    const double hubble0 = units_.velocity_kms > 0
                               ? 0.1 * universe.little_h / units_.h_divisor() * units_.length_kpc / units_.velocity_kms
                               : 0;
    units_.cosmology = {hubble0, universe.omega_matter, universe.omega_lambda};
  }
  assembly.info.period = Vec3{universe.box};
  assembly.info.box_center = Vec3{0.5 * universe.box};
  assembly.info.units = units_;
}

std::optional<double> TableUnits::factor_to_file(const Column& column) const {
  const std::string& role = column.role;
  const bool is_length = role == "x" || role == "y" || role == "z" || role == "h";
  const bool is_velocity = role == "vx" || role == "vy" || role == "vz";
  if (is_length || is_velocity) {
    const Column* first = find_role(form_.columns, is_length ? "x" : "vx");
    if (first != nullptr && first->unit.empty() && !column.unit.empty()) {
      warn("{}: '{}' names no unit, so it is taken to share the {} of '{}'; if it does not, head it with its own",
           path_, first->name, column.unit, column.name);
    }
    return first == nullptr ? 1 : unit_ratio(column, *first, form_.universe, path_);
  }
  if (role == "mass") return 1;
  if (role != "density") return std::nullopt;
  const Dimension stored = dimension_of(column, dimensions::density);
  return stored.length == -3 && stored.mass == 1 && stored.velocity == 0 && stored.time == 0
             ? std::optional(stored.scale)
             : std::nullopt;
}

Dimension TableUnits::dimension_of(const Column& column, const Dimension& usual) const {
  if (column.unit.empty()) return units_.source.empty() || !usual.has_powers() ? usual : Dimension{};
  const auto as_named = [&] {
    const std::optional<NamedUnit> named = find_unit(column.unit);
    const bool is_plain =
        named && !named->powers.empty() && named->number == 1 && named->little_h == 0 && named->comoving == 0;
    return is_plain ? fixed_dimension(*named) : Dimension{};
  };
  const std::optional<NamedUnit> unit = find_column_unit(column.unit);
  if (!unit) return as_named();
  // A rate of mass, also one per area or volume, reads in solar masses a year.
  const UnitKind& kind = unit->kind;
  const bool is_rate = kind.mass == 1 && kind.time == -1 && kind.length <= 0;
  Dimension dimension = is_rate ? dimensions::mass_rate : file_dimension(kind);
  if (is_rate) dimension.length = kind.length;
  const double size =
      is_rate ? physical_size(*unit, form_.universe) * seconds_per_year : shown_size(*unit, form_.universe);
  dimension.scale = rounded_to_one(size / physical_factor(units_, dimension));
  return (is_rate || dimension.has_powers()) && std::isnormal(dimension.scale) ? dimension : as_named();
}

}  // namespace hubble::io::text
