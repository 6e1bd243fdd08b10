// Holds a catalogue against the snapshot that it is meant for, and brings its numbers into that snapshot's units.
#pragma once

#include <string>

#include "io/halos/catalog.hpp"
#include "io/snapshot.hpp"

namespace hubble::io::halos {

// How many of the snapshot's units make one of the catalogue's. Each is NaN where that is not known.
struct Scales {
  double length = 1;
  double mass = 1;
  double velocity = 1;

  double of(const Dimension& dimension) const;
};

// For comoving kpc/h, solar masses over h, and peculiar km/s. The catalogue's h, if it gives one, serves where the
// snapshot has none. It is an error if lengths cannot be converted.
Scales usual_scales(const SnapshotInfo& snapshot, double little_h, const std::string& path);

// The stored velocity of a particle whose peculiar velocity is one unit.
double stored_per_peculiar(const Units& units);

bool is_same_time(double a, double b);
// These throw if the catalogue belongs to another snapshot. The side is in the snapshot's unit, and 0 if it is unknown.
void check_expansion(const SnapshotInfo& snapshot, double expansion, const std::string& path);
void check_box(const SnapshotInfo& snapshot, double side, const std::string& path);
// Positions may overhang the box a little, and may be counted from its corner or from its middle.
void check_inside_box(const SnapshotInfo& snapshot, const HaloTable& table, const std::string& path);
bool is_same_box(const SnapshotInfo& snapshot, double side);

// Whether several haloes all lie within a thousandth of the box from a point, as Mpc do that are taken for kpc.
bool crowd_about(Vec3 point, const SnapshotInfo& snapshot, const HaloTable& table);

// The point from which finders count positions.
Vec3 corner_of_box(const SnapshotInfo& snapshot);
void shift(HaloTable& table, Vec3 offset);

// The radius of a sphere with this mass and 200 times the critical density. NaN without a cosmology and units.
double radius_at_200c(double mass, const Units& units);

// Turns the zeros that finders write for "none" into NaN, and gives haloes without any radius one from their mass.
void settle_radii(HaloTable& table, const Units& units);

// For finders that list subhaloes among the haloes. A host that is not in the table is taken as none.
void find_subhalos(HaloCatalog& catalog);

}  // namespace hubble::io::halos
