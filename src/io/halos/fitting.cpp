#include "io/halos/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/constants.hpp"
#include "io/critical_density.hpp"

namespace hubble::io::halos {

double Scales::of(const Dimension& dimension) const {
  return std::pow(length, dimension.length) * std::pow(mass, dimension.mass) * std::pow(velocity, dimension.velocity);
}

Scales usual_scales(const SnapshotInfo& snapshot, double little_h, const std::string& path) {
  const Units& units = snapshot.units;
  const double h = units.little_h > 0 ? units.little_h : little_h;
  if (units.length_kpc <= 0 || h <= 0) {
    throw usage_error(
        "{}: its lengths are in kpc/h or Mpc/h, but {} does not give {}; name the run's parameters with "
        "--param FILE",
        path, snapshot.path, units.length_kpc <= 0 ? "its unit of length" : "h");
  }
  const auto scale = [&](const Dimension& dimension, std::string_view what) {
    if (can_convert(units, dimension, UnitSystem::comoving))
      return 1 / conversion(units, dimension, UnitSystem::comoving).factor;
    warn("{}: its {} are left out, since the snapshot's unit for them is unknown; give --param FILE", path, what);
    return not_known;
  };
  return {scale(dimensions::length, "lengths") / h, scale(dimensions::mass, "masses") / h,
          scale(dimensions::velocity, "velocities")};
}

double stored_per_peculiar(const Units& units) {
  return units.cosmological ? std::pow(units.expansion, -units.velocity_power) : 1;
}

// Finders print six digits, and some are told the time by hand.
bool is_same_time(double a, double b) { return std::abs(a - b) <= 1e-4 * std::max(std::abs(a), std::abs(b)); }

void check_expansion(const SnapshotInfo& snapshot, double expansion, const std::string& path) {
  const Units& units = snapshot.units;
  if (is_same_time(expansion, units.expansion)) return;
  if (!units.cosmological) {
    throw usage_error(
        "{}: is of a cosmological run at z = {:.4g}, which {} is not known to be; if it is one, name its "
        "parameters with --param FILE",
        path, 1 / expansion - 1, snapshot.path);
  }
  throw data_error("{}: is of z = {:.4f}, but {} is of z = {:.4f}; name the catalogue of that output", path,
                   1 / expansion - 1, snapshot.path, units.redshift());
}

bool is_same_box(const SnapshotInfo& snapshot, double side) {
  // A box that is stretched along some axes keeps the stated side along another.
  const auto has_side = [&](int axis) { return std::abs(snapshot.period[axis] - side) <= 2e-3 * side; };
  return !(side > 0) || !is_periodic(snapshot.period) || has_side(0) || has_side(1) || has_side(2);
}

void check_box(const SnapshotInfo& snapshot, double side, const std::string& path) {
  if (is_same_box(snapshot, side)) return;
  throw data_error(
      "{}: is of a box of side {:.6g} in the snapshot's unit, but that of {} is {:.6g}; name that run's "
      "catalogue, or correct the unit with --param FILE or --length-unit",
      path, side, snapshot.path, largest(snapshot.period));
}

void check_inside_box(const SnapshotInfo& snapshot, const HaloTable& table, const std::string& path) {
  for (const Halo& halo : table.rows) {
    for (int axis = 0; axis < 3; ++axis) {
      const double side = snapshot.period[axis], middle = snapshot.box_center[axis];
      if (side <= 0 || std::abs(halo.position[axis] - middle) <= 0.6 * side) continue;
      throw data_error(
          "{}: halo {} lies at {} = {:.6g} in the snapshot's coordinates, outside its box from {:.6g} to "
          "{:.6g}; the catalogue is of another box, or in another unit, which a heading such as x [kpc/h] can name",
          path, halo.number, "xyz"[axis], halo.position[axis], middle - side / 2, middle + side / 2);
    }
  }
}

bool crowd_about(Vec3 point, const SnapshotInfo& snapshot, const HaloTable& table) {
  const auto is_near = [&](const Halo& halo) {
    return largest(glm::abs(halo.position - point)) < 1.001e-3 * largest(snapshot.period);
  };
  return table.rows.size() > 1 && std::ranges::all_of(table.rows, is_near);
}

Vec3 corner_of_box(const SnapshotInfo& snapshot) {
  if (is_periodic(snapshot.period)) return snapshot.box_center - 0.5 * snapshot.period;
  const bool is_of_gadget = std::ranges::any_of(snapshot.parts, [](const Part& part) { return part.type >= 0; });
  return Vec3{is_of_gadget || snapshot.format == "text" ? 0 : -0.5};  // Finders take TIPSY's box to have a side of 1.
}

void shift(HaloTable& table, Vec3 offset) {
  for (Halo& halo : table.rows) halo.position += offset;
}

double radius_at_200c(double mass, const Units& units) {
  const double critical = critical_density(units).value_or(not_known);
  return std::cbrt(mass / (4 * std::numbers::pi / 3 * 200 * critical));
}

void settle_radii(HaloTable& table, const Units& units) {
  const double of_unit_mass = radius_at_200c(1, units);
  for (Halo& halo : table.rows) {
    for (double* size : {&halo.r200c, &halo.m200c, &halo.radius}) *size = *size > 0 ? *size : not_known;
    if (std::isnan(halo.radius) && halo.mass > 0) halo.radius = of_unit_mass * std::cbrt(halo.mass);
  }
}

void find_subhalos(HaloCatalog& catalog) {
  HaloTable &halos = catalog.halos, &subhalos = catalog.subhalos;
  for (const HaloColumn& column : halos.columns) subhalos.columns.push_back({column.name, column.dimension});
  for (size_t row = 0; row < halos.rows.size(); ++row) {
    Halo& halo = halos.rows[row];
    if (halo.host == halo.number || halos.find(halo.host) == nullptr) halo.host = no_halo;
    if (halo.host == no_halo) continue;
    subhalos.rows.push_back(halo);
    for (size_t k = 0; k < halos.columns.size(); ++k)
      subhalos.columns[k].values.push_back(halos.columns[k].values[row]);
  }
}

}  // namespace hubble::io::halos
