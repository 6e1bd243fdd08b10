#include "io/hdf5/metadata.hpp"

#include <array>
#include <cmath>

#include "core/text.hpp"
#include "io/constants.hpp"

namespace hubble::io::hdf5 {
namespace {

using gadget::Code;
using gadget::Run;

// The first of the groups that has the first of the attributes.
std::optional<double> look_up(hid_t file, std::initializer_list<const char*> groups,
                              std::initializer_list<const char*> names) {
  for (const char* name : names) {
    for (const char* group : groups) {
      if (const std::optional<double> value = Node(file, group).number(name)) return value;
    }
  }
  return std::nullopt;
}

Code code_of(hid_t file) {
  const Node header(file, "Header");
  if (lower(header.text("Code")).starts_with("swift") || Node(file, "HydroScheme") ||
      Node(file, "Units").has("Unit length in cgs (U_L)")) {
    return Code::swift;
  }
  const bool is_arepo =
      header.has("Composition_vector_length") || header.has("UnitLength_in_cm") || Node(file, "Config").has("VORONOI");
  return is_arepo ? Code::arepo : Code::gadget;
}

// The kernel's radius over SWIFT's smoothing length (Dehnen and Aly 2012, table 1).
double swift_support(const Node& scheme, bool flat) {
  if (const std::optional<double> stated = scheme.number("Kernel gamma"); stated > 0.0) return *stated;
  struct Kernel {
    std::string_view name;
    double in_3d, in_2d;
  };
  constexpr std::array<Kernel, 5> kernels{{{"quartic", 2.018932, 1.977173},
                                           {"quintic", 2.195775, 2.158131},
                                           {"c2", 1.936492, 1.897367},
                                           {"c4", 2.207940, 2.171239},
                                           {"c6", 2.449490, 2.415230}}};
  const std::string name = lower(scheme.text("Kernel function"));
  for (const Kernel& kernel : kernels) {
    if (name.find(kernel.name) != std::string::npos) return flat ? kernel.in_2d : kernel.in_3d;
  }
  return flat ? 1.778002 : 1.825742;
}

void read_swift(hid_t file, Run& run, Assembly& assembly) {
  const Node units(file, "Units"), scheme(file, "HydroScheme"), cosmology(file, "Cosmology");
  run.length_cm = units.number("Unit length in cgs (U_L)").value_or(1);
  run.mass_grams = units.number("Unit mass in cgs (U_M)").value_or(1);
  run.velocity_cm_per_s = run.length_cm / units.number("Unit time in cgs (U_t)").value_or(1);
  run.units_source = units ? "/Units" : "SWIFT's defaults, as the file names none";

  const double expansion = look_up(file, {"Header", "Cosmology"}, {"Scale-factor"}).value_or(1 / (1 + run.redshift));
  run.comoving = cosmology.number("Cosmological run").value_or(expansion != 1 ? 1 : 0) != 0;
  if (*run.comoving) {
    assembly.note(fmt::format("The time shown is the expansion factor; the header's Time is {:.7g}", run.time));
    run.time = expansion;
    run.little_h = cosmology.number("h").value_or(0);
    run.omega_matter = cosmology.number("Omega_m").value_or(cosmology.number("Omega_cdm").value_or(0) +
                                                            cosmology.number("Omega_b").value_or(0));
    run.omega_lambda = cosmology.number("Omega_lambda").value_or(0);
  }

  const double dimensions = Node(file, "Header").number("Dimension").value_or(3);
  for (int axis = 1; axis < 3; ++axis) run.box[axis] = axis < dimensions ? run.box[axis] : 0;
  if (dimensions < 3)
    assembly.note(fmt::format("The run has {} dimensions, and so have its stored densities", dimensions));
  if (look_up(file, {"Parameters", "RuntimePars"}, {"InitialConditions:periodic", "PeriodicBoundariesOn"}) == 0.0)
    run.box = Vec3{0};
  run.support = swift_support(scheme, dimensions == 2);
  run.adiabatic_index = scheme.number("Adiabatic index").value_or(run.adiabatic_index);
  run.hydrogen_fraction = scheme.number("Hydrogen mass fraction").value_or(run.hydrogen_fraction);
}

// What turns a quantity's stored values into cgs, from any type's data set.
double factor_of(hid_t file, std::initializer_list<const char*> datasets) {
  for (int type = 0; type < 6; ++type) {
    for (const char* dataset : datasets) {
      const std::string name = fmt::format("PartType{}/{}", type, dataset);
      if (const auto factor = look_up(file, {name.c_str()}, {"to_cgs", "CGSConversionFactor"}); factor > 0.0)
        return *factor;
    }
  }
  return 0;
}

void read_gadget_units(hid_t file, Run& run) {
  for (const char* group : {"Header", "Parameters", "Units"}) {
    run.length_cm = look_up(file, {group}, {"UnitLength_in_cm", "UnitLength_In_CGS"}).value_or(0);
    run.mass_grams = look_up(file, {group}, {"UnitMass_in_g", "UnitMass_In_CGS"}).value_or(0);
    run.velocity_cm_per_s = look_up(file, {group}, {"UnitVelocity_in_cm_per_s", "UnitVelocity_In_CGS"}).value_or(0);
    run.units_source = fmt::format("/{}", group);
    if (run.length_cm > 0) break;
  }
  if (run.length_cm <= 0) {
    run.length_cm = factor_of(file, {"Coordinates"});
    run.mass_grams = factor_of(file, {"Masses", "Mass"});
    run.velocity_cm_per_s = factor_of(file, {"Velocities", "Velocity"});
    run.units_source = "the data sets' attributes";
  }
  // GIZMO may have divided its units by h already. Then it is h times the length that is a round number of parsecs.
  const double decades = std::log10(run.length_cm * run.little_h / cm_per_kpc);
  if (Node(file, "Header").has("UnitLength_In_CGS") && std::abs(decades - std::round(decades)) < 1e-3) {
    run.length_cm *= run.little_h;
    run.mass_grams *= run.little_h;
  }
}

}  // namespace

Run read_run(hid_t file, Assembly& assembly) {
  const Node header(file, "Header"), config(file, "Config");
  const auto parameter = [&](std::initializer_list<const char*> names) {
    return look_up(file, {"Header", "Parameters"}, names);
  };
  Run run{.code = code_of(file),
          .time = header.number("Time").value_or(0),
          .redshift = header.number("Redshift").value_or(0),
          .masses = header.numbers("MassTable")};
  const std::vector<double> box = header.numbers("BoxSize");
  for (size_t axis = 0; axis < 3 && !box.empty(); ++axis)
    run.box[static_cast<int>(axis)] = box[axis < box.size() ? axis : 0];
  if (run.code == Code::swift) {
    assembly.note("It follows SWIFT's conventions");
    read_swift(file, run, assembly);
    return run;
  }

  assembly.note(run.code == Code::arepo ? "It follows AREPO's conventions" : "It follows Gadget's conventions");
  if (const auto on = parameter({"ComovingIntegrationOn"})) run.comoving = *on != 0;
  if (const auto expansion = header.number("ExpansionFactor"); expansion && run.redshift > 0) run.time = *expansion;
  run.omega_matter = parameter({"Omega0", "Omega_Matter"}).value_or(0);
  run.omega_lambda = parameter({"OmegaLambda", "Omega_Lambda"}).value_or(0);
  run.little_h = parameter({"HubbleParam"}).value_or(0);
  run.adiabatic_index = config.number("GAMMA").value_or(run.adiabatic_index);
  run.entropy_for_energy = header.number("Flag_Entropy_ICs") == 1.0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string key = fmt::format("LONG_{}", "XYZ"[axis]);
    run.box[axis] *=
        config.number(key.c_str()).value_or(1) / std::exp2(config.number((key + "_BITS").c_str()).value_or(0));
  }
  if (config.has("TWODIMS")) run.box.z = 0;
  read_gadget_units(file, run);
  return run;
}

Dimension dimension_of(const Node& dataset, Code code) {
  const auto power = [&](const char* name) { return dataset.number(name).value_or(0); };
  const bool swift = code == Code::swift;
  const double time = swift ? power("U_t exponent") : -power("velocity_scaling");
  const double length = swift ? power("U_L exponent") + time : power("length_scaling");
  const double mass = power(swift ? "U_M exponent" : "mass_scaling");
  const std::optional<double> expansion = dataset.number(swift ? "a-scale exponent" : "a_scaling");
  const auto is_small_whole = [](double value) { return value == std::round(value) && std::abs(value) < 10; };
  const bool expressible =
      swift ? power("U_I exponent") == 0 && power("U_T exponent") == 0 : power("h_scaling") == -(length + mass);
  if (!expressible || !is_small_whole(time) || !is_small_whole(length) || !is_small_whole(mass)) return {};
  return {.length = static_cast<int>(length),
          .mass = static_cast<int>(mass),
          .velocity = -static_cast<int>(time),
          .expansion_power = expansion};
}

}  // namespace hubble::io::hdf5
