#include "io/units.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/unit_spelling.hpp"

namespace hubble {
namespace {

using io::UnitPower;

std::vector<UnitPower> after_fixed(const Dimension& d, std::initializer_list<UnitPower> others) {
  std::vector<UnitPower> powers = io::powers_in(d.fixed_unit);
  powers.insert(powers.end(), others);
  return powers;
}

std::string label(const Dimension& d, bool comoving, double h_power = 0) {
  return io::spell(after_fixed(d, {{"solMass", d.mass},
                                   {comoving ? "ckpc" : "kpc", d.length},
                                   {"km/s", d.velocity},
                                   {"Gyr", d.time},
                                   {"h", h_power}}));
}

std::string fits_label(const Dimension& d) {
  if (!d.is_known()) return "";
  return io::spell_for_fits(after_fixed(
      d, {{"solMass", d.mass}, {"kpc", d.length}, {"km", d.velocity}, {"s", -d.velocity}, {"Gyr", d.time}}));
}

double physical_power(const Units& units, const Dimension& d) {
  if (d.expansion_power) return *d.expansion_power + d.plain_velocity * units.velocity_power;
  return d.length + d.velocity * units.velocity_power;
}

// One stored unit in kpc, Msun, km/s and Gyr, before the factors of a and h.
double bare_factor(const Units& units, const Dimension& d) {
  return d.scale * std::pow(units.length_kpc, d.length) * std::pow(units.mass_msun, d.mass) *
         std::pow(units.velocity_kms, d.velocity) * std::pow(units.time_gyr() * units.h_divisor(), d.time);
}

double h_power(const Units& units, const Dimension& d) { return units.per_h ? -(d.length + d.mass + d.time) : 0; }

double factor_to(const Units& units, const Dimension& d, bool comoving) {
  const double power = units.cosmological ? physical_power(units, d) - (comoving ? d.length : 0) : 0;
  return bare_factor(units, d) * std::pow(units.expansion, power) * std::pow(units.h_divisor(), h_power(units, d));
}

std::string file_label(const Units& units, const Dimension& d) {
  if (!can_convert(units, d, UnitSystem::physical)) return "";
  const bool is_below_an_au = units.length_kpc > 0 && units.length_kpc < 1e-9;  // Planets and test problems.
  double factor = factor_to(units, d, true);
  std::string unit;
  if (is_below_an_au && !units.cosmological && d.time == 0 && d.fixed_unit.empty()) {
    factor *= std::pow(io::cm_per_kpc, d.length) * std::pow(io::grams_per_msun, d.mass) * std::pow(1e5, d.velocity);
    unit = io::spell({{"g", d.mass}, {"cm", d.length}, {"cm/s", d.velocity}});
  } else {
    // A data set with a unit of its own need not share the file's factors of h.
    const double shown_h = units.little_h == 1 || d.scale != 1 ? 0 : h_power(units, d);
    factor /= std::pow(units.h_divisor(), shown_h);
    unit = label(d, units.cosmological, shown_h);
  }
  const std::string number = io::multiplier(factor);
  return number.empty() || unit.empty() ? number + unit : number + " " + unit;
}

bool has_term(const Dimension& d, std::string_view symbol) {
  return std::ranges::count(io::powers_in(d.fixed_unit), symbol, &UnitPower::symbol) > 0;
}

// Values in the file's units depend on no guess, except for temperatures, which a reader works out in kelvin.
void warn_of_guesses(const Units& units, const Dimension& d, UnitSystem system) {
  for (const Guess& guess : units.guesses) {
    const bool is_rate_in_code_units = d.scale != 1 && has_term(d, "yr");
    const bool bears_on_conversion = (guess.length && (d.length != 0 || is_rate_in_code_units)) ||
                                     (guess.mass && d.mass != 0) || (guess.velocity && d.velocity != 0) ||
                                     (guess.time && d.time != 0);
    if ((bears_on_conversion && system != UnitSystem::file) || (guess.temperature && has_term(d, "K")))
      warn("{}", guess.text);
  }
}

bool says_nothing(const Dimension& d) { return !d.has_powers() && d.fixed_unit.empty() && !d.is_number; }

// Sums of thirds and tenths become exact again, so that powers which cancel give 0.
double rounded_power(double power) {
  constexpr double parts = 360'000;
  const double nearest = std::round(power * parts) / parts;
  return std::abs(power - nearest) < 1e-12 ? nearest + 0.0 : power;
}

// Two unknown units need not be the same, so they never cancel.
std::string raised_unit(const std::string& fixed_unit, double exponent) {
  std::vector<UnitPower> powers;
  std::string unknown;
  for (const UnitPower& power : io::powers_in(fixed_unit)) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    if (power.symbol != "cgs" && std::ranges::all_of(power.symbol, is_letter)) {
      powers.emplace_back(power.symbol, power.exponent * exponent);
    } else if (power.symbol == "cgs" || exponent == 1) {
      if (unknown.find(power.symbol) == std::string::npos || power.symbol.size() > 1) unknown += " " + power.symbol;
    } else {
      unknown += " ?";
    }
  }
  return std::string(trim(io::spell_for_fits(powers) + unknown));
}

}  // namespace

bool Dimension::is_known() const { return !says_nothing(*this) && !has_term(*this, "?") && !has_term(*this, "cgs"); }

Dimension operator*(const Dimension& a, const Dimension& b) {
  Dimension product{rounded_power(a.length + b.length), rounded_power(a.mass + b.mass),
                    rounded_power(a.velocity + b.velocity), rounded_power(a.time + b.time)};
  product.scale = a.scale * b.scale;
  for (const Dimension* factor : {&a, &b}) {
    const std::string unit = says_nothing(*factor) ? "?" : factor->fixed_unit;
    product.fixed_unit += product.fixed_unit.empty() || unit.empty() ? unit : " " + unit;
    if (!a.expansion_power && !b.expansion_power) continue;
    product.expansion_power = product.expansion_power.value_or(0) + factor->expansion_power.value_or(factor->length);
    product.plain_velocity += factor->expansion_power ? factor->plain_velocity : factor->velocity;
  }
  product.fixed_unit = raised_unit(product.fixed_unit, 1);
  product.is_number = says_nothing(product);
  return product;
}

Dimension operator/(const Dimension& a, const Dimension& b) { return a * pow(b, -1); }

Dimension pow(const Dimension& base, double exponent) {
  if (exponent == 0) return dimensions::number;
  Dimension power = base;
  for (double* own : {&power.length, &power.mass, &power.velocity, &power.time, &power.plain_velocity})
    *own = rounded_power(*own * exponent);
  if (power.expansion_power) *power.expansion_power *= exponent;
  power.scale = std::pow(base.scale, exponent);
  power.fixed_unit = raised_unit(base.fixed_unit, exponent);
  power.is_number |= says_nothing(power) && !says_nothing(base);
  return power;
}

double Units::time_gyr() const {
  return velocity_kms > 0 ? io::gyr_per_kpc_over_kms * length_kpc / velocity_kms / h_divisor() : 0;
}

bool can_convert(const Units& units, const Dimension& d, UnitSystem system) {
  return system == UnitSystem::file ||
         ((d.length == 0 || units.length_kpc > 0) && (d.mass == 0 || units.mass_msun > 0) &&
          (d.velocity == 0 || units.velocity_kms > 0) && (d.time == 0 || units.time_gyr() > 0));
}

Conversion conversion(const Units& units, const Dimension& d, UnitSystem system) {
  if (!can_convert(units, d, system)) {
    throw usage_error("the file's units are unknown; give --param FILE, or --length-unit and --mass-unit");
  }
  warn_of_guesses(units, d, system);
  const bool comoving = units.cosmological && system != UnitSystem::physical;
  if (system == UnitSystem::file) {
    const bool is_fixed = !d.has_powers() && factor_to(units, d, comoving) == 1;
    return {1, file_label(units, d), is_fixed ? fits_label(d) : "", comoving && d.length != 0};
  }
  return {factor_to(units, d, comoving), label(d, comoving), fits_label(d), comoving && d.length != 0};
}

double physical_factor(const Units& units, const Dimension& d) {
  return can_convert(units, d, UnitSystem::physical) ? factor_to(units, d, false) : 0;
}

std::string time_label(const Units& units, double time, UnitSystem system) {
  warn_of_guesses(units, dimensions::time, system);
  if (units.cosmological) {
    const double redshift = 1 / time - 1;
    return fmt::format("z = {:.2f}", std::abs(redshift) < 0.005 ? 0 : redshift);
  }
  if (system == UnitSystem::file || units.time_gyr() <= 0) return fmt::format("t = {:.4g}", time);
  const double gyr = time * units.time_gyr();
  if (gyr != 0 && std::abs(gyr) < 1e-11) return fmt::format("t = {:.4g} s", gyr * io::seconds_per_gyr);
  if (gyr == 0 || std::abs(gyr) >= 0.1) return fmt::format("t = {:.2f} Gyr", gyr);
  return std::abs(gyr) >= 1e-4 ? fmt::format("t = {:.3g} Myr", 1e3 * gyr) : fmt::format("t = {:.5g} yr", 1e9 * gyr);
}

}  // namespace hubble
