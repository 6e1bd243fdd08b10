#include "io/gadget/run.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/tipsy/side_arrays.hpp"

namespace hubble::io::gadget {
namespace {

constexpr std::string_view energy_names = "InternalEnergy InternalEnergies U";

// The first of these that the part has.
const Quantity* find_any(const SourcedPart& part, std::string_view names) {
  for (const std::string_view name : words(names)) {
    if (const Quantity* quantity = part.about.find(name)) return quantity;
  }
  return nullptr;
}

// Gives Hubble's name to the first of the file's arrays that is there, which keeps its own name too.
bool alias(SourcedPart& part, std::string_view name, std::string_view names, bool positive = false) {
  const Quantity* found = find_any(part, names);
  if (found == nullptr) return false;
  const std::string own = found->name;
  const Source source = part.at(own);
  // Initial conditions hold zeros for what the code will work out. One run is enough, and spares compressed files.
  if (positive && !any_positive(sample(source, part.about.count, 1))) return false;
  part.set(name, source, found->dimension);
  const Dimension dimension = part.about.find(name)->dimension;
  part.set(own, source, dimension);
  return true;
}

bool is_cosmological(const Run& run) {
  if (!(run.time > 0)) return false;
  if (run.comoving) return *run.comoving;
  const bool agrees = std::abs(run.time * (1 + run.redshift) - 1) < 1e-3;
  return agrees && (std::abs(run.redshift) > 1e-6 || (run.omega_matter > 0 && run.box.x > 0));
}

void set_units(Assembly& assembly, const Run& run, const OpenOptions& options) {
  Units& units = assembly.info.units;
  const bool stated = run.length_cm > 0 && run.mass_grams > 0 && run.velocity_cm_per_s > 0;
  units.length_kpc = stated ? run.length_cm / cm_per_kpc : 1;
  units.mass_msun = stated ? run.mass_grams / grams_per_msun : 1e10;
  units.velocity_kms = stated ? run.velocity_cm_per_s / 1e5 : 1;
  units.source = stated ? run.units_source : "Gadget's defaults, as the file names none";
  units.cosmological = is_cosmological(run);
  units.expansion = units.cosmological ? run.time : 1;
  units.little_h = run.little_h > 0 && run.little_h < 10 ? run.little_h : 0;
  units.per_h = run.code != Code::swift && units.little_h > 0;
  units.velocity_power = run.code == Code::swift ? 0 : 0.5;
  apply_given_units(units, options);
  if (!units.cosmological) return;
  const double hubble_kms_per_kpc = run.code == Code::swift ? 0.1 * units.little_h : 0.1;
  units.cosmology = {hubble_kms_per_kpc * units.length_kpc / units.velocity_kms, run.omega_matter, run.omega_lambda};
}

uint64_t count_of_type(const Assembly& assembly, int type) {
  const auto found = std::ranges::find(assembly.parts, type, [](const SourcedPart& part) { return part.about.type; });
  return found == assembly.parts.end() ? 0 : found->about.count;
}

Family family_of(Assembly& assembly, const SourcedPart& part, Code code) {
  const int type = part.about.type;
  const bool cosmological = assembly.info.units.cosmological;
  if (type == 0) return Family::gas;
  if (type == 4) return Family::star;
  if (code == Code::swift) return type == 3 || type == 5 ? Family::bh : Family::dark;
  if (type == 2 || type == 3) {
    assembly.note(cosmological
                      ? "Types 2 and 3 are taken as dark matter, since the run is cosmological"
                      : "Types 2 and 3 are taken as stars (disc and bulge), since the run is not cosmological");
    return cosmological ? Family::dark : Family::star;
  }
  if (type != 5) return Family::dark;
  // Zoom runs often keep their heavy boundary particles here. Black holes are few, and need gas or stars around them.
  const uint64_t baryons = count_of_type(assembly, 0) + count_of_type(assembly, 4);
  const bool too_many = baryons == 0 || (part.about.count > 1000 && part.about.count > baryons / 20);
  if (!cosmological || !too_many || find_any(part, "BH_Mass BHMA") != nullptr) return Family::bh;
  assembly.note("Type 5 is taken as the boundary of a zoom run, and so as dark matter");
  return Family::dark;
}

void add_masses(Assembly& assembly, const Run& run) {
  bool any_known = false;
  for (SourcedPart& part : assembly.parts) {
    const auto type = static_cast<size_t>(part.about.type);
    if (!alias(part, "mass", "mass Masses Mass DynamicalMasses") && type < run.masses.size() && run.masses[type] > 0) {
      part.set("mass", constant(run.masses[type]));
    }
    any_known |= part.about.has("mass");
  }
  for (SourcedPart& part : assembly.parts) {
    if (part.about.has("mass")) continue;
    part.set("mass", constant(any_known ? 0 : 1));
    assembly.note(fmt::format("Type {} has no masses, so each is taken as {}", part.about.type, any_known ? 0 : 1));
  }
}

void add_smoothing_length(Assembly& assembly, SourcedPart& part, const Run& run) {
  if (alias(part, "h", "SmoothingLength SmoothingLengths HSML", true)) {
    part.set("h", scaled(part.at("h"), run.support / 2));
    assembly.note(
        fmt::format("h is {:.7g} times the stored smoothing length, so that the kernel ends at 2h", run.support / 2));
  } else if (run.code == Code::arepo && part.about.family == Family::gas && part.about.has("density")) {
    part.set("h", derived({part.at("mass"), part.at("density")}, [](std::span<const double> row) {
               return std::cbrt(3 * row[0] / (4 * std::numbers::pi * row[1]));
             }));
    assembly.note("h is the radius of a sphere of each cell's volume");
  }
}

// T = (gamma - 1) mu m_p u / k, with mu = 4 / (1 + 3X + 4X n_e) for n_e electrons a hydrogen atom.
void add_temperature(Assembly& assembly, SourcedPart& gas, const Run& run) {
  const Units& units = assembly.info.units;
  const double gamma = run.adiabatic_index, x = run.hydrogen_fraction;
  const Quantity* stored = find_any(gas, energy_names);
  if (stored == nullptr) return;
  const std::string name = stored->name;
  const double power = stored->dimension.expansion_power.value_or(run.code == Code::swift ? -3 * (gamma - 1) : 0);
  Source energy = gas.at(name);
  if (!run.entropy_for_energy) gas.set(name, energy, {.velocity = 2, .expansion_power = power});
  if (alias(gas, "temperature", "Temperature Temperatures TEMP", true)) return;
  if (run.entropy_for_energy) {
    assembly.note(name + " holds the entropy, not the internal energy");
    if (!gas.about.has("density")) return;
    energy = derived({energy, gas.at("density")}, [gamma, a = units.expansion](std::span<const double> row) {
      return row[0] / (gamma - 1) * std::pow(row[1] / (a * a * a), gamma - 1);
    });
  }
  const Quantity* electrons = find_any(gas, "ElectronAbundance NE");
  const double factor =
      (gamma - 1) * proton_mass_over_boltzmann * std::pow(units.velocity_kms, 2) * std::pow(units.expansion, power);
  assembly.note(
      fmt::format("Temperature is from {}, for an adiabatic index of {:.4g}, a hydrogen fraction of {:.3g} and {}",
                  name, gamma, x, electrons != nullptr ? "the electrons of " + electrons->name : "fully ionised gas"));
  const Source abundance = electrons != nullptr ? gas.at(electrons->name) : constant((1 + x) / (2 * x));
  gas.set("temperature", derived({energy, abundance}, [factor, x](std::span<const double> row) {
            return factor * row[0] * 4 / (1 + 3 * x + 4 * x * row[1]);
          }));
}

void add_names(Assembly& assembly, SourcedPart& part, const Run& run) {
  alias(part, "id", "ParticleIDs");
  alias(part, "density", "Density Densities RHO", true);
  alias(part, "potential", "Potential Potentials POT");
  alias(part, "softening", "Softenings Softening");
  alias(part, "metals", "Metallicity Metallicity_0 GFM_Metallicity MetalMassFractions MetalMassFraction Z");
  alias(part, "tform", "StellarFormationTime GFM_StellarFormationTime BirthScaleFactors BirthTimes BirthTime AGE");
  if (part.about.family == Family::star && part.about.has("GFM_StellarFormationTime")) {
    part.about.family_if_negative_tform = Family::gas;
    assembly.note("Stars with a negative formation time are wind, and are taken as gas");
  }
  add_smoothing_length(assembly, part, run);
  if (part.about.family != Family::gas) return;
  if (find_any(part, energy_names) == nullptr) alias(part, "temperature", "Temperature Temperatures TEMP");
  add_temperature(assembly, part, run);
}

}  // namespace

void take_params(Run& run, const Params& params) {
  if (params.number("ComovingIntegrationOn")) run.comoving = params.flag("ComovingIntegrationOn");
  if (!params.number("UnitLength_in_cm")) return;
  run.length_cm = *params.number("UnitLength_in_cm");
  run.mass_grams = params.number("UnitMass_in_g").value_or(0);
  run.velocity_cm_per_s = params.number("UnitVelocity_in_cm_per_s").value_or(0);
  run.units_source = params.path();
}

void interpret(Assembly& assembly, const Run& run, const OpenOptions& options) {
  SnapshotInfo& info = assembly.info;
  choose_frame(assembly, options);
  info.time = run.time;
  for (int axis = 0; axis < 3; ++axis)
    info.period[axis] = std::isfinite(run.box[axis]) ? std::max(0.0, run.box[axis]) : 0;
  info.box_center = 0.5 * info.period;
  set_units(assembly, run, options);
  for (SourcedPart& part : assembly.parts) part.about.family = family_of(assembly, part, run.code);
  add_masses(assembly, run);
  for (SourcedPart& part : assembly.parts) add_names(assembly, part, run);
  add_ages(assembly, true);
  tipsy::add_given_arrays(assembly, options);
}

}  // namespace hubble::io::gadget
