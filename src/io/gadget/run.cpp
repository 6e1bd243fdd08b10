#include "io/gadget/run.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/gadget/array_units.hpp"
#include "io/gadget/run_epoch.hpp"
#include "io/tipsy/side_arrays.hpp"

namespace hubble::io::gadget {
namespace {

constexpr std::string_view energy_names = "InternalEnergy InternalEnergies U";

// Initial conditions hold zeros for what the code will work out. One run is enough, and spares compressed files.
bool is_placeholder(const Source& source, uint64_t count) {
  try {
    return !any_positive(sample(source, count, 1));
  } catch (const Error& error) {
    if (error.fault() != Fault::data) throw;
    return false;  // A damaged array stops only those who ask for it.
  }
}

// Gives Hubble's name, and with it the file's unit, to the first of these arrays that is there. The array keeps its own
// name and numbers too.
bool alias(SourcedPart& part, const UnitBasis& basis, std::string_view name, std::string_view names,
           bool positive = false) {
  const Quantity* found = part.find_any(names);
  if (found == nullptr) return false;
  const Quantity own = *found;
  const Source source = part.at(own.name);
  if (positive && is_placeholder(source, part.about.count)) return false;
  part.set(name, source, own.dimension);
  const Dimension wanted = part.about.find(name)->dimension;
  part.set(name, in_unit(source, own.dimension, wanted, basis.file), wanted);
  part.set(own.name, source, own.dimension.is_known() ? own.dimension : wanted);
  return true;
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
  if (code == Code::swift || code == Code::pkdgrav) return type == 3 || type == 5 ? Family::bh : Family::dark;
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
  if (!cosmological || !too_many || part.find_any("BH_Mass BHMA") != nullptr) return Family::bh;
  assembly.note("Type 5 is taken as the boundary of a zoom run, and so as dark matter");
  return Family::dark;
}

void add_masses(Assembly& assembly, const Run& run, const UnitBasis& basis) {
  bool any_known = false;
  for (SourcedPart& part : assembly.parts) {
    const auto type = static_cast<size_t>(part.about.type);
    if (!alias(part, basis, "mass", mass_names) && type < run.masses.size() && run.masses[type] > 0) {
      part.set("mass", constant(run.masses[type] * dimension_of({.mass = 1}, {}, run, basis).scale));
    }
    any_known |= part.about.has("mass");
  }
  for (SourcedPart& part : assembly.parts) {
    if (part.about.has("mass")) continue;
    part.set("mass", constant(any_known ? 0 : 1));
    assembly.note(fmt::format("Type {} has no masses, so each is taken as {}", part.about.type, any_known ? 0 : 1));
  }
}

void add_smoothing_length(Assembly& assembly, SourcedPart& part, const Run& run, const UnitBasis& basis) {
  constexpr std::string_view names = "SmoothingLength SmoothingLengths HSML";
  if (part.about.family == Family::bh) {
    if (part.about.has("h")) return;
    part.set("h", constant(0));
    assembly.note("Black holes and sinks are points");
  } else if (part.about.family == Family::star) {
    if (part.find_any(names) != nullptr)
      assembly.note("The stars' smoothing length encloses gas, not stars, so it is not their h");
  } else if (alias(part, basis, "h", names, true)) {
    if (run.support == 2) return;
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
void add_temperature(Assembly& assembly, SourcedPart& gas, const Run& run, const UnitBasis& basis) {
  Units& units = assembly.info.units;
  const double gamma = run.adiabatic_index, x = run.hydrogen_fraction;
  // Gadget-2 copies the flag from the initial conditions into its binary snapshots, whose U is the energy all the same.
  // Only those have densities.
  const bool holds_entropy = run.entropy_for_energy && !(gas.about.has("RHO") && gas.about.has("density"));
  const Quantity* stored = gas.find_any(energy_names);
  const std::string name = stored != nullptr ? stored->name : "";
  Dimension unit = stored != nullptr ? stored->dimension : Dimension{};
  if (!unit.expansion_power) unit.expansion_power = run.code == Code::swift ? -3 * (gamma - 1) : 0;
  if (!name.empty()) gas.set(name, gas.at(name), holds_entropy ? Dimension{} : unit);
  const Quantity* abundance_array = gas.find_any("ElectronAbundance NE");
  const std::string electrons = abundance_array != nullptr ? abundance_array->name : "";
  const bool is_energy = unit.velocity == 2 && unit.length == 0 && unit.mass == 0;
  assembly.info.gas = {gamma, x, is_energy && !holds_entropy ? name : "", electrons};
  if (alias(gas, basis, "temperature", "Temperature Temperatures TEMP", !name.empty())) {
    for (Guess& guess : units.guesses) guess.temperature = false;
    return;
  }
  if (!is_energy || units.velocity_kms <= 0) return;

  Source energy = gas.at(name);
  if (holds_entropy) {
    assembly.note(name + " holds the entropy, not the internal energy");
    if (!gas.about.has("density")) return;
    energy = derived({energy, gas.at("density")}, [gamma, a = units.expansion](std::span<const double> row) {
      return row[0] / (gamma - 1) * std::pow(row[1] / (a * a * a), gamma - 1);
    });
  }
  const double factor = (gamma - 1) * proton_mass_over_boltzmann * physical_factor(units, unit);
  assembly.note(
      fmt::format("Temperature is from {}, for an adiabatic index of {:.4g}, a hydrogen fraction of {:.3g} and {}",
                  name, gamma, x, electrons.empty() ? "fully ionised gas" : "the electrons of " + electrons));
  const Source abundance = electrons.empty() ? constant((1 + x) / (2 * x)) : gas.at(electrons);
  gas.set("temperature", derived({energy, abundance}, [factor, x](std::span<const double> row) {
            return factor * row[0] * 4 / (1 + 3 * x + 4 * x * row[1]);
          }));
}

// A birth time is in the header's unit of time, unless it says otherwise. An expansion factor has no unit.
void add_formation_time(Assembly& assembly, SourcedPart& part, const Run& run, const UnitBasis& basis) {
  const Quantity* found =
      part.find_any("StellarFormationTime GFM_StellarFormationTime BirthScaleFactors BirthTimes BirthTime AGE");
  if (found == nullptr) return;
  const Quantity own = *found;
  const Source source = part.at(own.name);
  const Dimension unit = own.dimension.velocity == -1 ? own.dimension : dimension_of({.time = 1}, {}, run, basis);
  const Dimension file_time{.length = 1, .velocity = -1};
  part.set("tform", assembly.info.units.cosmological ? source : in_unit(source, unit, file_time, basis.file));
  part.set(own.name, source, own.dimension);  // It is listed after Hubble's name, as every array is.
  if (part.about.family == Family::star && part.about.has("GFM_StellarFormationTime")) {
    part.about.family_if_negative_tform = Family::gas;
    assembly.note("Stars with a negative formation time are wind, and are taken as gas");
  }
}

void add_names(Assembly& assembly, SourcedPart& part, const Run& run, const UnitBasis& basis) {
  alias(part, basis, "id", "ParticleIDs");
  alias(part, basis, "density", "Density Densities RHO", true);
  alias(part, basis, "potential", "Potential Potentials POT");
  alias(part, basis, "softening", "Softenings Softening");
  alias(part, basis, "metals",
        "Metallicity Metallicity_0 Metallicity_x Metallicities GFM_Metallicity MetalMassFractions MetalMassFraction Z "
        "SmoothedMetallicity SmoothedMetalMassFractions SmoothedMetalMassFraction");
  add_formation_time(assembly, part, run, basis);
  add_smoothing_length(assembly, part, run, basis);
  if (part.about.family == Family::gas) add_temperature(assembly, part, run, basis);
}

// At a time of 1 and a redshift of 0 the header cannot tell. A whole box can, and so can another output of the run.
Run with_epoch_checked(Assembly& assembly, Run run, const OpenOptions& options) {
  if (!may_be_today_or_isolated(run) || has_mean_density(assembly, run, options)) return run;
  if (const std::optional<SnapshotInfo> other = assembly.neighbor ? assembly.neighbor() : std::nullopt;
      other && std::abs(other->time - 1) > 1e-3 && is_same_unit(other->period.x, run.box.x)) {
    run.comoving = other->units.cosmological;
    assembly.note(
        fmt::format("The run is taken as {}cosmological, as {} is", *run.comoving ? "" : "not ", other->path));
    return run;
  }
  const Guess guess{.text =
                        "the snapshot is taken as cosmological, at z = 0, but may be an isolated run at t = 1; a "
                        "file given by --param can say ComovingIntegrationOn 0 or 1",
                    .time = true};
  // Ages depend on it, and so does the family of types 2 and 3, and with that any result. At a = 1 no other number
  // does.
  const bool decides_families = count_of_type(assembly, 2) + count_of_type(assembly, 3) > 0;
  if (decides_families || count_of_type(assembly, 4) + count_of_type(assembly, 5) > 0) assembly.guess(guess);
  if (decides_families) warn("{}", guess.text);
  return run;
}

}  // namespace

void take_params(Run& run, const Params& params) {
  if (params.number("ComovingIntegrationOn")) run.comoving = params.flag("ComovingIntegrationOn");
  if (!(run.omega_matter > 0) && params.number("Omega0")) {
    run.omega_matter = *params.number("Omega0");
    run.omega_lambda.reset();
  }
  if (!run.omega_lambda) run.omega_lambda = params.number("OmegaLambda");
  if (!(run.little_h > 0)) run.little_h = params.number("HubbleParam").value_or(0);
  if (!(run.hubble > 0)) run.hubble = params.number("Hubble").value_or(0);
  if (const auto kpc = params.number("dKpcUnit"), msun = params.number("dMsolUnit"); kpc > 0.0 && msun > 0.0) {
    run.param_units = units_for_unit_gravity(*kpc, *msun, params.path());
    return;
  }
  run.param_units = {params.number("UnitLength_in_cm").value_or(0), params.number("UnitMass_in_g").value_or(0),
                     params.number("UnitVelocity_in_cm_per_s").value_or(0), params.path()};
}

void interpret(Assembly& assembly, const Run& stated, const OpenOptions& options) {
  choose_frame(assembly, options);
  const Run run = with_epoch_checked(assembly, stated, options);
  for (const Guess& guess : run.guesses) assembly.guess(guess);
  set_epoch(assembly, run);
  const UnitBasis basis = set_units(assembly, run, options);
  set_array_units(assembly, run, basis);
  for (SourcedPart& part : assembly.parts) part.about.family = family_of(assembly, part, run.code);
  add_masses(assembly, run, basis);
  for (SourcedPart& part : assembly.parts) add_names(assembly, part, run, basis);
  add_ages(assembly, run.code != Code::pkdgrav);
  tipsy::add_given_arrays(assembly, options);
}

}  // namespace hubble::io::gadget
