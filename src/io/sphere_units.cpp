#include "io/sphere_units.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "io/text/column_unit.hpp"
#include "io/text/table_units.hpp"

namespace hubble::io {
namespace {

using text::Column;
using text::find_column_unit;
using text::Universe;

double little_h_of(const Universe& universe, const Units& units) {
  return units.little_h > 0 ? units.little_h : universe.little_h;
}

// Why the column's unit cannot be converted to the snapshot's. It is empty if it can.
std::string_view obstacle(const Column& column, const Universe& universe, const Units& units) {
  const std::optional<NamedUnit> unit = find_column_unit(column.unit);
  if (!unit || !is_length(column)) return "Hubble knows no such length";
  if (units.length_kpc <= 0) return "that is unknown; give --param FILE or --length-unit";
  return unit->little_h != 0 && little_h_of(universe, units) <= 0 ? "neither file gives h" : "";
}

// Catalogues give lengths as comoving, unless they say otherwise.
double own_factor(const Column& column, const Universe& universe, const Units& units, const std::string& path) {
  if (column.unit.empty()) return 1;
  const char* what = column.role == "x" || column.role == "y" || column.role == "z" ? "positions" : "radii";
  const std::optional<NamedUnit> unit = find_column_unit(column.unit);
  if (const std::string_view cause = obstacle(column, universe, units); !unit || !cause.empty()) {
    warn("{}: its {} in {} are taken to be in the snapshot's unit, since {}", path, what, column.unit, cause);
    return 1;
  }
  if (units.expansion != 1 && unit->comoving == 0 && !unit->says_physical)
    note_once("{}: its {} in {} are taken as comoving; head them as in pkpc if they are physical", path, what,
              column.unit);
  const UnitSystem system = unit->says_physical ? UnitSystem::physical : UnitSystem::comoving;
  return static_cast<double>(unit->size) * std::pow(little_h_of(universe, units), unit->little_h) /
         conversion(units, dimensions::length, system).factor;
}

// Whether the ratio of the two units takes no a or h. An unmarked length is physical beside an x that says so.
bool differ_by_a_number(const Column& column, const Column& x) {
  const std::optional<NamedUnit> a = find_column_unit(column.unit), b = find_column_unit(x.unit);
  return a && b && a->little_h == b->little_h && a->comoving == b->comoving && (!a->says_physical || b->says_physical);
}

}  // namespace

bool is_length(const Column& column) {
  const std::optional<NamedUnit> unit = find_column_unit(column.unit);
  return unit && unit->kind == UnitKind{.length = 1};
}

bool give_ahf_units(text::Form& form, std::span<const size_t> places, const Units& units, const std::string& path) {
  if (std::ranges::count(form.columns, "hostHalo(2)", &Column::heading) == 0) return false;
  if (const std::string_view cause = obstacle({.unit = "ckpc/h"}, {}, units); !cause.empty()) {
    warn("{}: AHF's lengths in kpc/h are taken to be in the snapshot's unit, since {}", path, cause);
    return false;
  }
  for (const size_t place : places) form.columns[place].unit = "ckpc/h";
  note_once("{}: is AHF's, so its lengths are taken as comoving kpc/h, from the corner of the box", path);
  return true;
}

double snapshot_lengths_in(const Column& column, const Column& x, const Universe& universe, const Units& units,
                           const std::string& path) {
  const bool are_convertible = obstacle(column, universe, units).empty() && obstacle(x, universe, units).empty();
  if (x.unit.empty() || (are_convertible && !differ_by_a_number(column, x)))
    return own_factor(column, universe, units, path);
  return own_factor(x, universe, units, path) * text::unit_ratio(column, x, universe, path);
}

void check_scale(std::span<const Sphere> spheres, const Box& box, bool is_periodic, const std::string& path) {
  const double size = largest(box.size());
  if (spheres.empty() || !(size > 0)) return;
  const auto is_huge = [&](const Sphere& sphere) { return sphere.radius > size; };
  const auto is_far = [&](const Sphere& sphere) { return length(sphere.center - box.middle()) > 2 * size; };
  constexpr std::string_view remedy = "if the list has another unit than the snapshot, name it, as in x [kpc/h]";
  // The particles may be a small part of what the list covers, so without a box one large sphere proves nothing.
  if (is_periodic ? std::ranges::any_of(spheres, is_huge) : std::ranges::all_of(spheres, is_huge)) {
    warn("{}: radii of up to {:.4g} exceed the {}, which is {:.4g} across; {}", path,
         std::ranges::max(spheres, {}, &Sphere::radius).radius, is_periodic ? "box" : "snapshot", size, remedy);
  } else if (is_periodic && std::ranges::all_of(spheres, is_far)) {
    warn("{}: every sphere lies far outside the box, which is {:.4g} across; {}", path, size, remedy);
  }
}

}  // namespace hubble::io
