#include "io/hdf5/gadget_attributes.hpp"

#include <algorithm>
#include <cmath>

#include "io/constants.hpp"
#include "io/gadget/run_facts.hpp"
#include "io/hdf5/atlas_schema.hpp"

namespace hubble::io::hdf5 {
namespace {

// The numbers stay those of the source, and the units are chosen so that Gadget's conventions give the right physical
// values: a length is x U_L a / h, a mass is m U_M / h, and a velocity is v U_V a^(1/2).
struct Conventions {
  explicit Conventions(const Units& units)
      : a(units.cosmological ? units.expansion : 1),
        h(units.cosmological && units.little_h > 0 ? units.little_h : 1),
        are_known(units.length_kpc > 0 && units.mass_msun > 0) {
    if (!are_known) return;
    // Without a unit of velocity there are no velocities, and any will do.
    const double velocity = units.velocity_kms > 0 ? physical_factor(units, dimensions::velocity) : 1;
    length_cm = physical_factor(units, dimensions::length) * cm_per_kpc * h / a;
    mass_grams = physical_factor(units, dimensions::mass) * grams_per_msun * h;
    velocity_cm_per_s = velocity * 1e5 / std::sqrt(a);
  }

  double a;
  double h;
  bool are_known;
  double length_cm = 1;
  double mass_grams = 1;
  double velocity_cm_per_s = 1;
};

void write_counts(const Writable& header, const atlas::Layout& layout) {
  const int last = std::ranges::max(layout.parts, {}, &atlas::PartLayout::group).group;
  std::vector<uint64_t> counts(std::max(6, last + 1));
  for (const atlas::PartLayout& part : layout.parts) counts[part.group] = part.count;
  header.set("NumPart_ThisFile", counts);
  header.set("NumPart_Total", counts);
  header.set("NumPart_Total_HighWord", std::vector<uint64_t>(counts.size()));
  header.set("MassTable", std::vector<double>(counts.size()));
  header.set("NumFilesPerSnapshot", 1);
}

void write_epoch(const Writable& header, const SnapshotInfo& info, const Conventions& gadget) {
  const Units& units = info.units;
  const Cosmology model = units.cosmological ? units.cosmology : Cosmology{};
  header.set("Time", units.cosmological ? gadget.a : info.time);
  header.set("Redshift", 1 / gadget.a - 1);
  header.set("ComovingIntegrationOn", units.cosmological ? 1 : 0);
  header.set("Omega0", model.omega_matter);
  // yt takes a run whose Omega Lambda is exactly 0 as not cosmological, and would drop the factors of a and h.
  header.set("OmegaLambda", units.cosmological && model.omega_lambda == 0 ? 1e-30 : model.omega_lambda);
  header.set("HubbleParam", gadget.h);
  // Without this, pynbody works the time out from the redshift.
  if (!units.cosmological) header.set("Time_GYR", info.time * units.time_gyr());
}

void write_units(const Writable& file, const Conventions& gadget) {
  const Writable units = file.member("Units");
  units.set("UnitLength_in_cm", gadget.length_cm);
  units.set("UnitMass_in_g", gadget.mass_grams);
  units.set("UnitVelocity_in_cm_per_s", gadget.velocity_cm_per_s);
  units.set("UnitTime_in_s", gadget.length_cm / gadget.velocity_cm_per_s);
  // yt reads the units of a Gadget-style file only if it has this attribute, whatever its value.
  file.member("Config").set("AMR", 0);
}

// In the spelling of OWLS and EAGLE: physical value in cgs = stored value x factor x a^exponent x h^exponent.
void write_unit(const Writable& dataset, const Dimension& d, const Units& units, const Conventions& gadget) {
  const bool is_kelvin = d.fixed_unit == "K" && !d.has_powers();
  const double physical = physical_factor(units, d) * std::pow(cm_per_kpc, d.length) *
                          std::pow(grams_per_msun, d.mass) * std::pow(1e5, d.velocity) *
                          std::pow(seconds_per_gyr, d.time);
  if (!d.is_known() || !(d.fixed_unit.empty() || is_kelvin) || !std::isnormal(physical)) return;

  const double length = d.length + d.time, velocity = d.velocity - d.time, h_power = 0 - length - d.mass;
  const double usual = std::pow(gadget.length_cm, length) * std::pow(gadget.mass_grams, d.mass) *
                       std::pow(gadget.velocity_cm_per_s, velocity);
  const double own_a = d.expansion_power ? *d.expansion_power + d.plain_velocity * units.velocity_power
                                         : d.length + d.velocity * units.velocity_power;
  const double a_power = units.cosmological ? own_a - velocity * (units.velocity_power - 0.5) : 0;
  const double factor = physical / std::pow(gadget.a, a_power) / std::pow(gadget.h, h_power);
  dataset.set("CGSConversionFactor", factor);
  dataset.set("aexp-scale-exponent", a_power);
  dataset.set("h-scale-exponent", h_power);
  if (!gadget::is_same_unit(factor, usual)) return;  // pynbody refuses a description that does not give the factor.
  std::string description = is_kelvin ? "[K] " : "";
  for (const auto& [symbol, power] : {std::pair{"U_L", length}, {"U_M", d.mass}, {"U_V", velocity}}) {
    if (power != 0) description += fmt::format("{}^{} ", symbol, power);
  }
  dataset.set("VarDescription", description + "in the units of /Units");
}

}  // namespace

void write_gadget_attributes(const Writable& file, const atlas::Layout& layout) {
  const SnapshotInfo& info = layout.info;
  const Conventions gadget(info.units);
  const Writable header = file.member("Header");
  write_counts(header, layout);
  write_epoch(header, info, gadget);
  header.set("BoxSize", largest(info.period));
  for (const char* flag : {"Flag_Sfr", "Flag_Cooling", "Flag_Feedback", "Flag_StellarAge", "Flag_Metals"})
    header.set(flag, 0);
  if (!gadget.are_known) return;

  write_units(file, gadget);
  for (const atlas::PartLayout& part : layout.parts) {
    for (const atlas::Array& array : part.arrays) {
      const auto column = std::ranges::find(part.columns, array.name, &atlas::Column::array);
      if (column == part.columns.end()) continue;
      write_unit(file.member(atlas::particles_path(part.group) + "/" + array.name), column->quantity.dimension,
                 info.units, gadget);
    }
  }
}

}  // namespace hubble::io::hdf5
