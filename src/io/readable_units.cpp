#include "io/readable_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "io/constants.hpp"
#include "io/named_unit.hpp"
#include "io/unit_spelling.hpp"

namespace hubble {
namespace {

using io::UnitPower;

// A unit, its size in cgs, and how many of it a value must reach to be given in it rather than in the one before.
struct Rung {
  std::string_view symbol;
  double cgs = 1;
  double from = 1;
};

constexpr double kpc = io::cm_per_kpc, pc = kpc / 1e3, year = io::seconds_per_year, msun = io::grams_per_msun;
constexpr std::array<Rung, 8> lengths{{{"cm"},
                                       {"m", 1e2},
                                       {"km", 1e5},
                                       {"au", io::cm_per_au, 0.01},
                                       {"pc", pc, 0.05},
                                       {"kpc", kpc},
                                       {"Mpc", 1e3 * kpc},
                                       {"Gpc", 1e6 * kpc}}};
constexpr std::array<Rung, 2> masses{{{"g"}, {"solMass", msun, 1e-7}}};
constexpr std::array<Rung, 5> times{
    {{"s"}, {"yr", year, 0.01}, {"kyr", 1e3 * year}, {"Myr", 1e6 * year}, {"Gyr", 1e9 * year}}};
constexpr std::array<Rung, 2> speeds{{{"cm/s"}, {"km/s", 1e5, 0.01}}};

// The margin keeps 1 Mpc from reading "1000 kpc" in a code that rounds the parsec down.
const Rung& rung_for(std::span<const Rung> ladder, double cgs) {
  size_t k = ladder.size() - 1;
  while (k > 0 && !(cgs >= 0.999 * ladder[k].from * ladder[k].cgs)) --k;
  return ladder[k];
}

struct Choice {
  std::vector<UnitPower> powers;
  double cgs = 1;
  bool may_be_comoving = false;

  void add(const Rung& rung, double exponent) {
    powers.emplace_back(rung.symbol, exponent);
    cgs *= std::pow(rung.cgs, exponent);
    may_be_comoving |= exponent != 0 && rung.symbol.ends_with("pc");
  }
};

// The unit of a kind that is written in one way at any scale. `value` is in cgs.
std::optional<Choice> customary(const UnitKind& kind, double value) {
  // Energies and powers: whole, by area, by volume and by mass.
  constexpr std::array<UnitKind, 5> in_ergs{{{2, 1, -2}, {2, 1, -3}, {-1, 1, -2}, {0, 1, -3}, {-1, 1, -3}}};
  if (std::ranges::count(in_ergs, kind) > 0) return Choice{{{"erg", 1}, {"s", kind.time + 2}, {"cm", kind.length - 2}}};
  if (kind == UnitKind{2, 0, -3}) return Choice{{{"erg", 1}, {"s", -1}, {"g", -1}}};
  // Atoms are counted by the centimetre, but stars and particles, which are far rarer, by the parsec.
  if ((kind == UnitKind{-3} || kind == UnitKind{-2}) && value > 1e-15) return Choice{{{"cm", kind.length}}};
  return std::nullopt;
}

// The same for a value whose powers of the file's units are in cgs. A unit that is named alone, such as L☉ or keV, is
// kept, unless it is a heap of grams, centimetres and seconds.
std::optional<Choice> customary(const Dimension& d, double value) {
  const std::optional<UnitKind> kind = kind_of(d);
  const auto is_kept = [&](const UnitPower& power) {
    const bool is_cgs = power.symbol == "g" || power.symbol == "cm" || power.symbol == "s";
    return power.symbol == "solLum" || (!is_cgs && !d.has_powers());
  };
  if (!kind || std::ranges::any_of(io::powers_in(d.fixed_unit), is_kept)) return std::nullopt;
  const NamedUnit fixed = parse_unit(d.fixed_unit);
  const auto fixed_cgs = static_cast<double>(fixed.size * std::pow(static_cast<long double>(kpc), fixed.kind.length) *
                                             std::pow(static_cast<long double>(msun), fixed.kind.mass));
  std::optional<Choice> choice = customary(*kind, value * fixed_cgs);
  if (choice) choice->cgs /= fixed_cgs;
  return choice;
}

// `value` and `extent` are in cgs.
Choice choose(const Dimension& d, double value, double extent) {
  const std::array kind{d.length + d.velocity, d.mass, d.time - d.velocity};  // Powers of cm, g and s.
  const auto is = [&](double length, double mass, double time) {
    return d.fixed_unit.empty() && kind == std::array{length, mass, time};
  };
  const bool is_small = extent < 0.05 * pc;
  Choice choice{io::powers_in(d.fixed_unit)};
  if (is(1, 0, 0)) {
    choice.add(rung_for(lengths, value), 1);
  } else if (is(0, 1, 0)) {
    choice.add(rung_for(masses, value), 1);
  } else if (is(0, 0, 1)) {
    choice.add(rung_for(times, value), 1);
  } else if (is(1, 0, -1) || is(2, 0, -2)) {
    choice.add(rung_for(speeds, std::pow(value, 1.0 / kind[0])), kind[0]);
  } else if (is(0, 1, -1)) {
    choice.add(masses.back(), 1);
    choice.add({"yr", year}, -1);
  } else if (is_small) {
    choice.powers.insert(choice.powers.end(), {{"g", kind[1]}, {"cm", kind[0]}, {"s", kind[2]}});
  } else {
    choice.add(masses.back(), d.mass);
    choice.add(extent < 0.999 * kpc ? Rung{"pc", pc} : Rung{"kpc", kpc}, d.length);
    choice.add(speeds.back(), d.velocity);
    choice.add(times.back(), d.time);
  }
  return choice;
}

// Lengths, masses, times, velocities, their powers and densities read well enough in kpc, M☉, Gyr and km/s.
bool is_plain(const Dimension& d) {
  const std::array powers{d.length, d.mass, d.velocity, d.time};
  const bool is_density = d.mass == 1 && d.velocity == 0 && d.time == 0;
  const bool is_one_power = std::ranges::count(powers, 0) == 3 && std::ranges::max(powers) > 0;
  return d.fixed_unit.empty() && (is_density || is_one_power);
}

}  // namespace

Conversion readable_unit(const Units& units, const Dimension& d, UnitSystem system, double typical, double extent) {
  const bool in_file = system == UnitSystem::file;
  if (!can_convert(units, d, UnitSystem::physical)) return {1, in_file ? "" : "the file's units"};
  if (d == Dimension{}) return {1, in_file ? "" : "unknown unit"};
  conversion(units, d, system);  // For its warnings.

  const double to_cgs = physical_factor(units, d) * std::pow(kpc, d.length) * std::pow(msun, d.mass) *
                        std::pow(1e5, d.velocity) * std::pow(io::seconds_per_gyr, d.time);
  const double length_cm = units.length_kpc > 0 ? physical_factor(units, dimensions::length) * kpc : kpc;
  // These turn physical values into comoving ones, and those into units with powers of h.
  const bool comoving = units.cosmological && system != UnitSystem::physical;
  const double by_a = comoving ? 1 / units.expansion : 1, by_h = in_file && d.scale == 1 ? units.h_divisor() : 1;
  const double h_power = by_h == 1 ? 0 : -(d.length + d.mass + d.time);
  const bool is_length_or_mass = d.velocity == 0 && d.time == 0;
  const double rescaling = std::pow(by_a, d.length) * std::pow(by_h, -h_power);

  // A value of 0 reads best in the unit that suits the file's own.
  const double size = std::isnormal(typical) ? std::abs(typical) : 1;
  if (const std::optional<Choice> usual = customary(d, size * to_cgs))
    return {to_cgs / usual->cgs, io::spell(usual->powers)};
  Choice choice = choose(d, size * to_cgs * (is_length_or_mass ? rescaling : 1),
                         (extent > 0 ? extent : 1) * length_cm * by_a * by_h);
  const bool is_rescaled = choice.may_be_comoving || (is_length_or_mass && d.length == 0);
  Conversion unit{.factor = to_cgs / choice.cgs * (is_rescaled ? rescaling : 1),
                  .comoving = comoving && choice.may_be_comoving};
  for (UnitPower& power : choice.powers) {
    if (unit.comoving && power.symbol.ends_with("pc")) power.symbol.insert(0, "c");
  }
  if (is_rescaled) choice.powers.emplace_back("h", h_power);
  unit.label = io::spell(choice.powers);
  return unit;
}

std::string readable_value(const Units& units, const Dimension& d, UnitSystem system, double value, double extent) {
  const Conversion unit = readable_unit(units, d, system, value, extent);
  std::string number = io::spell_number(value * unit.factor);
  if (unit.label.empty()) return number;
  const bool is_unit = d != Dimension{} && can_convert(units, d, UnitSystem::physical);
  return is_unit ? number + " " + unit.label : number + " (" + unit.label + ")";
}

void warn_of_guessed_unit(const Units& units, const Dimension& d) {
  if (can_convert(units, d, UnitSystem::physical)) conversion(units, d, UnitSystem::physical);
}

std::string readable_suffix(const Units& units, const Dimension& d, UnitSystem system, double value, double extent) {
  warn_of_guessed_unit(units, d);
  if (!can_convert(units, d, UnitSystem::physical) || !std::isfinite(value)) return "";
  const std::string label = conversion(units, d, system).label;
  const bool has_number = !label.empty() && label[0] >= '0' && label[0] <= '9';
  const bool is_odd = d.is_known() && !is_plain(d) && readable_unit(units, d, system, value, extent).label != label;
  return has_number || is_odd ? " (" + readable_value(units, d, system, value, extent) + ")" : "";
}

}  // namespace hubble
