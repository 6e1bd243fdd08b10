// The names and types in an atlas's own groups, once for writing and for reading.
#pragma once

#include "io/atlas/layout.hpp"
#include "io/hdf5/library.hpp"

namespace hubble::io::hdf5 {

Handle block_type();  // Of an atlas::StoredBlock.

// In these, group(name, value) reads or writes an attribute, and group.list(name, items, visit) has a numbered group
// for each item.
template <class Group>
void visit_attributes(const Group& group, Guess& guess) {
  group("Text", guess.text);
  group("Length", guess.length);
  group("Mass", guess.mass);
  group("Velocity", guess.velocity);
  group("Time", guess.time);
  group("Temperature", guess.temperature);
}

template <class Group>
void visit_attributes(const Group& group, atlas::Column& column) {
  group("Name", column.quantity.name);
  group("Array", column.array);
  group("Component", column.component);
  group("Factor", column.factor);
  group("IsFinite", column.is_finite);
  Dimension& unit = column.quantity.dimension;
  group("LengthPower", unit.length);
  group("MassPower", unit.mass);
  group("VelocityPower", unit.velocity);
  group("TimePower", unit.time);
  group("FixedUnit", unit.fixed_unit);
  group("ExpansionPower", unit.expansion_power);
  group("Scale", unit.scale);
  group("PlainVelocityPower", unit.plain_velocity);
  group("IsNumber", unit.is_number);
}

template <class Group>
void visit_attributes(const Group& group, atlas::PartLayout& part) {
  group("Type", part.type);
  group("Family", part.family);
  group("DoublePositions", part.double_positions);
  group("Count", part.count);
  group("MergedRows", part.merged_rows);
  group("BlockRows", part.block_rows);
  group("LightestMass", part.lightest);
  group("HeaviestMass", part.heaviest);
  group("FirstID", part.first_id);
  group.list("Quantities", part.columns);
}

template <class Group>
void visit_attributes(const Group& group, Units& units) {
  group("LengthUnit_kpc", units.length_kpc);
  group("MassUnit_Msun", units.mass_msun);
  group("VelocityUnit_kms", units.velocity_kms);
  group("UnitsFrom", units.source);
  group("Cosmological", units.cosmological);
  group("Expansion", units.expansion);
  group("LittleH", units.little_h);
  group("PerH", units.per_h);
  group("VelocityPowerOfA", units.velocity_power);
  group("Hubble0", units.cosmology.hubble0);
  group("OmegaMatter", units.cosmology.omega_matter);
  group("OmegaLambda", units.cosmology.omega_lambda);
  group("OmegaRadiation", units.cosmology.omega_radiation);
  group("W0", units.cosmology.w0);
  group("Wa", units.cosmology.wa);
  group.list("Guesses", units.guesses);
}

// The parts are not among these: each has a group that is named after its type.
template <class Group>
void visit_attributes(const Group& group, atlas::Layout& layout) {
  SnapshotInfo& info = layout.info;
  group("Format", info.format);
  group("SourceCount", layout.source_count);
  group("OwnIDs", layout.has_own_ids);
  group("Time", info.time);
  group("Period", info.period);
  group("BoxCenter", info.box_center);
  group("DensityFile", info.density_file);
  group("AdiabaticIndex", info.gas.adiabatic_index);
  group("HydrogenFraction", info.gas.hydrogen_fraction);
  group("Energy", info.gas.energy);
  group("Electrons", info.gas.electrons);
  group("Notes", info.notes);
  group("Halos", layout.halos);
  visit_attributes(group, info.units);
}

}  // namespace hubble::io::hdf5
