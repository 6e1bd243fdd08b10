#include "io/gadget/array_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/unit_spelling.hpp"

namespace hubble::io::gadget {
namespace {

constexpr CgsPowers length{1}, mass{0, 1}, duration{0, 0, 1}, velocity{1, 0, -1}, density{-3, 1},
    energy_per_mass{2, 0, -2}, mass_rate{0, 1, -1}, kelvin{.temperature = 1}, gauss{-0.5, 0.5, -1};
constexpr double msun_per_year = grams_per_msun / seconds_per_year;

bool is_among(std::string_view name, std::string_view names) { return std::ranges::count(words(names), name) > 0; }

// The arrays that every code which has them keeps in its own units, or in kelvin.
std::optional<CgsPowers> powers_by_name(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, CgsPowers>, 8> known{
      {{"x y z SmoothingLength SmoothingLengths HSML Softening Softenings SubfindHsml BH_Hsml", length},
       {"mass Masses Mass DynamicalMasses SubgridMasses BH_Mass BHMA InternalMass InitialMass InitialMasses "
        "GFM_InitialMass",
        mass},
       {"vx vy vz", velocity},
       {"Density Densities RHO SubfindDensity SubfindDMDensity", density},
       {"InternalEnergy InternalEnergies U Potential Potentials POT", energy_per_mass},
       {"StarFormationRate StarFormationRates SFR AccretionRate AccretionRates BH_Mdot BHMD", mass_rate},
       {"Temperature Temperatures TEMP MaximumTemperature", kelvin},
       {"ParticleIDs ElectronAbundance NeutralHydrogenAbundance NE NH", {}}}};
  for (const auto& [names, powers] : known) {
    if (is_among(name, names)) return powers;
  }
  return name.starts_with("ElementAbundance/") ? std::optional(CgsPowers{}) : std::nullopt;
}

double size_in_cgs(const CodeUnits& units, const CgsPowers& p) {
  return std::pow(units.length_cm, p.length + p.time) * std::pow(units.mass_grams, p.mass) *
         std::pow(units.velocity_cm_per_s, -p.time);
}

// With h applied.
double size_in_cgs(const Units& units, const CgsPowers& p) {
  return size_in_cgs(CodeUnits{units.length_kpc * cm_per_kpc / units.h_divisor(),
                               units.mass_msun * grams_per_msun / units.h_divisor(), units.velocity_kms * 1e5},
                     p);
}

// EAGLE gives a factor to cgs but no powers. A factor that is one of the run's own units tells them.
std::optional<CgsPowers> powers_by_factor(std::string_view name, double to_cgs, const CodeUnits& units) {
  if (name.ends_with("Density")) return density;
  if (to_cgs == 1) return std::nullopt;
  for (const CgsPowers& powers : {length, mass, velocity, density, energy_per_mass, mass_rate, duration}) {
    if (is_same_unit(to_cgs, size_in_cgs(units, powers))) return powers;
  }
  if (is_same_unit(to_cgs, msun_per_year)) return mass_rate;
  if (name.ends_with("Mass")) return mass;
  return name.starts_with("MagneticField_") ? std::optional(gauss) : std::nullopt;
}

double snapped(double scale) { return is_same_unit(scale, 1) ? 1 : scale; }

double h_factor(const UnitBasis& basis, double power) {
  return basis.file.little_h > 0 ? std::pow(basis.file.little_h, power) : 1;
}

Dimension dimension_by_name(std::string_view name, Stated stated, const Run& run, const UnitBasis& basis) {
  const std::optional<CgsPowers> usual = powers_by_name(name);
  // Writers give zeros for powers that they have not filled in. AREPO gives a temperature those of an energy.
  const bool are_powers_blank = stated.powers == CgsPowers{} && (usual || stated.to_cgs.value_or(1) != 1);
  if (usual == kelvin && stated.powers && stated.powers != kelvin && !are_powers_blank) return dimensions::temperature;
  std::optional<CgsPowers> powers = stated.powers && !are_powers_blank ? stated.powers : usual;
  if (!powers && stated.to_cgs) powers = powers_by_factor(name, *stated.to_cgs, basis.cgs);
  if (!powers) {
    const Dimension in_cgs{.fixed_unit = "cgs",
                           .expansion_power = stated.a_power,
                           .scale = stated.to_cgs.value_or(1) * h_factor(basis, stated.h_power.value_or(0))};
    return stated.to_cgs && (in_cgs.scale != 1 || stated.a_power.value_or(0) != 0) ? in_cgs : Dimension{};
  }
  // Gadget and its offspring convert this one array before they write it.
  if (run.has_factors_of_h() && is_among(name, "StarFormationRate SFR") && !stated.to_cgs)
    stated.to_cgs = msun_per_year;
  if (is_among(name, "Potential Potentials POT") && !stated.a_power) stated.a_power = -1;
  // Velocities that do not say so keep the header's power of a, which those of another type may have changed.
  if (powers == velocity && !stated.a_power) stated.a_power = basis.header.velocity_power;
  return dimension_of(*powers, stated, run, basis);
}

bool is_same_kind(const Dimension& a, const Dimension& b) {
  return a.is_known() && b.is_known() && a.length == b.length && a.mass == b.mass && a.velocity == b.velocity &&
         a.time == b.time && a.fixed_unit == b.fixed_unit;
}

}  // namespace

Dimension dimension_of(const CgsPowers& p, const Stated& stated, const Run& run, const UnitBasis& basis) {
  const double usual_h = run.has_factors_of_h() ? -(p.length + p.mass + p.time) : 0;
  const double cgs = !stated.to_cgs && !stated.h_power ? size_in_cgs(basis.header, p)
                                                       : stated.to_cgs.value_or(size_in_cgs(basis.cgs, p)) *
                                                             h_factor(basis, stated.h_power.value_or(usual_h));
  const auto is_small_whole = [](double value) { return value == std::round(value) && std::abs(value) < 10; };
  const bool is_mechanical = p.temperature == 0 && p.current == 0 && is_small_whole(p.length) &&
                             is_small_whole(p.mass) && is_small_whole(p.time);
  Dimension d{.expansion_power = stated.a_power};
  if (is_mechanical && (p != mass_rate || !std::isnormal(cgs))) {
    d.length = p.length + p.time;
    d.mass = p.mass;
    d.velocity = 0 - p.time;
    d.is_number = p == CgsPowers{};
    const double scale = cgs / size_in_cgs(basis.file, p);
    d.scale = std::isnormal(scale) ? snapped(scale) : 1;  // A run that names no units has none to compare.
    return d;
  }
  if (!std::isnormal(cgs)) return {};
  d.scale = snapped(p == mass_rate ? cgs / msun_per_year : cgs);
  d.fixed_unit =
      p == mass_rate ? dimensions::mass_rate.fixed_unit
      : p == gauss
          ? "G"
          : spell_for_fits({{"g", p.mass}, {"cm", p.length}, {"s", p.time}, {"K", p.temperature}, {"A", p.current}});
  return d;
}

Source in_unit(const Source& source, const Dimension& from, const Dimension& to, const Units& units) {
  const double factor = physical_factor(units, from) / physical_factor(units, to);
  return from.is_known() && std::isnormal(factor) && !is_same_unit(factor, 1) ? scaled(source, factor) : source;
}

void set_array_units(Assembly& assembly, const Run& run, const UnitBasis& basis) {
  std::map<std::string, Dimension> first_seen;
  for (SourcedPart& part : assembly.parts) {
    for (size_t k = 0; k < part.sources.size(); ++k) {
      Quantity& quantity = part.about.quantities[k];
      const auto stated = run.stated.find({part.about.type, quantity.name});
      const Dimension own =
          dimension_by_name(quantity.name, stated == run.stated.end() ? Stated{} : stated->second, run, basis);
      // Only Hubble's own names have a unit so far. A picture of several types needs one unit for all of them.
      if (!quantity.dimension.is_known()) {
        const Dimension& shared = first_seen.try_emplace(quantity.name, own).first->second;
        quantity.dimension = is_same_kind(own, shared) ? shared : own;
      }
      if (is_same_kind(own, quantity.dimension))
        part.sources[k] = in_unit(part.sources[k], own, quantity.dimension, basis.file);
    }
  }
}

}  // namespace hubble::io::gadget
