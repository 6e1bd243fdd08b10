#include "hubble/own_arrays.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/assembly.hpp"
#include "io/named_unit.hpp"
#include "io/unit_spelling.hpp"

namespace hubble {
namespace {

Family family_named(const std::string& name) {
  const auto* found = std::ranges::find(all_families, name, [](Family family) { return name_of(family); });
  if (found == all_families.end()) throw usage_error("'{}' is not a family; give gas, dark, star or bh", name);
  return *found;
}

Vec3 vector_of(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

Numbers numbers_at(const Numbers& first) { return first; }
template <class T>
Numbers numbers_at(const T* first) {
  return {first, number_type_of<T>()};
}

// What turns numbers in a named unit into those of a column, which has this dimension.
double factor_from(const std::string& unit, const std::string& name, const Dimension& dimension, const Units& units) {
  if (unit.empty() || !dimension.is_known() || dimension_named(unit, units) == dimension) return 1;
  if (!can_convert(units, dimension, UnitSystem::physical)) {
    throw usage_error("'{}' has a unit, but the positions, masses or velocities have none; give theirs too", name);
  }
  const NamedUnit named = parse_unit(unit);
  if (const std::optional<UnitKind> kind = kind_of(dimension); kind && *kind != named.kind) {
    throw usage_error("'{}' should be {}, but its unit {} is for {}", name, describe(*kind), unit,
                      describe(named.kind));
  }
  const double factor = 1 / conversion(units, dimension, named, UnitSystem::physical).factor;
  return std::abs(factor - 1) < 1e-13 ? 1 : factor;  // Rounding must not cost the numbers their exact values.
}

OwnValues values_of(const ArrayView& column, double factor) {
  const Numbers first = std::visit([](const auto& given) { return numbers_at(given); }, column.first);
  return {{first, column.stride.value_or(size_of(first.type)), column.factor * factor}, column.owner};
}

Dimension dimension_of_column(const ArrayView& column, const Units& units) {
  if (column.name == "initial_mass") return dimensions::mass;  // Starlight needs its unit before it is fetched.
  return io::dimension_of(column.name, dimension_named(column.unit, units));
}

OwnColumn column_of(const ArrayView& column, const Units& units) {
  const Dimension dimension = dimension_of_column(column, units);
  const auto values = [=, name = column.name, promised = column.unit](const ArrayView& given) {
    return values_of(given, factor_from(given.unit.empty() ? promised : given.unit, name, dimension, units));
  };
  if (!column.fetch) return {column.name, values(column), dimension};
  return {column.name, {}, dimension, [=, fetch = column.fetch] { return values(fetch()); }};
}

Units units_of(const ArrayHeader& header) {
  for (const double unit : {header.length_kpc, header.mass_msun, header.velocity_kms}) {
    if (!std::isfinite(unit) || unit < 0)
      throw usage_error("{} is no unit; give one above 0, or 0 if it is unknown", unit);
  }
  if (!(header.little_h >= 0) || !std::isfinite(header.little_h + header.omega_matter + header.omega_lambda))
    throw usage_error("the cosmology must be finite, and h not negative; give 0 for what is unknown");
  Units units{.length_kpc = header.length_kpc,
              .mass_msun = header.mass_msun,
              .velocity_kms = header.velocity_kms,
              .source = "the caller",
              .little_h = header.little_h};
  if (!header.redshift) return units;
  if (!(*header.redshift > -1) || std::isinf(*header.redshift))
    throw usage_error("{} is no redshift; give a finite one above -1", *header.redshift);
  units.cosmological = true;
  units.expansion = 1 / (1 + *header.redshift);
  units.velocity_power = 0;
  // H0 is 0.1 h km/s/kpc.
  const double hubble0 = header.velocity_kms > 0 ? 0.1 * header.little_h * header.length_kpc / header.velocity_kms : 0;
  units.cosmology = {hubble0, header.omega_matter, header.omega_lambda};
  return units;
}

}  // namespace

Dimension dimension_named(const std::string& unit) {
  if (unit.empty()) return {};
  warn_of_doubtful_prefix(unit, unit);
  const std::optional<NamedUnit> named = find_unit(unit);
  if (!named) return {.fixed_unit = unit};
  if (named->comoving != 0) throw usage_error("the unit '{}' is comoving; give a column its physical unit", unit);
  return fixed_dimension(*named);
}

Dimension dimension_named(const std::string& unit, const Units& units) {
  Dimension dimension = dimension_named(unit);
  const std::optional<NamedUnit> named = find_unit(unit);
  // The parsecs of a speed, as in Mpc/Gyr, are never comoving.
  if (!named || !units.cosmological || units.length_kpc == 0 || file_dimension(named->kind).length == 0)
    return dimension;
  std::vector<io::UnitPower> powers = named->powers, others;
  if (const NamedUnit density = parse_unit("solMass kpc-3"); named->kind == density.kind) {
    powers = density.powers;
    dimension.scale *= static_cast<double>(named->size) / named->number;
  }
  for (const io::UnitPower& power : powers) {
    if (!power.symbol.ends_with("pc")) {
      others.push_back(power);
      continue;
    }
    const double size = unit_ratio(parse_unit(power.symbol), parse_unit("kpc")) / (units.length_kpc * units.expansion);
    dimension.length += power.exponent;
    dimension.scale *= std::pow(size, power.exponent);
  }
  if (dimension.length == 0) return dimension_named(unit);
  dimension.fixed_unit = io::spell_for_fits(others);
  return dimension;
}

OwnArrays own_arrays_of(const std::vector<ParticleArrays>& particles, const ArrayHeader& header) {
  const Units units = units_of(header);
  OwnArrays arrays{.period = vector_of(header.period),
                   .box_center = vector_of(header.box_center),
                   .time = units.cosmological ? units.expansion : header.time,
                   .units = units};
  for (const ParticleArrays& some : particles) {
    OwnSet& set = arrays.sets.emplace_back(OwnSet{family_named(some.family), some.count});
    for (const ArrayView& column : some.columns) set.columns.push_back(column_of(column, units));
  }
  return arrays;
}

}  // namespace hubble
