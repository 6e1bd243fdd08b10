#include "io/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/constants.hpp"

namespace hubble {
namespace {

std::string superscript(int number) {
  constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string raised;
  for (const char c : std::to_string(number)) raised += c == '-' ? "⁻" : digits.at(c - '0');
  return raised;
}

// "10¹⁰" or "2.5×10⁴"; nothing for 1. Codes round the solar mass differently, so four digits are too many.
std::string multiplier(double factor) {
  if (!std::isnormal(factor)) return "?";
  if (std::abs(factor - 1) < 1e-3) return "";
  if (factor > 0.01 && factor < 999) return fmt::format("{:.3g}", factor);
  const int exponent = static_cast<int>(std::floor(std::log10(factor * 1.001)));
  const std::string digits = fmt::format("{:.3g}", std::max(1.0, factor / std::pow(10, exponent)));
  return (digits == "1" ? "10" : digits + "×10") + superscript(exponent);
}

struct Power {
  std::string_view symbol;
  int exponent = 0;
};

std::string spell(const std::vector<Power>& powers) {
  std::string above, below;
  for (const auto& [symbol, exponent] : powers) {
    if (exponent == 0) continue;
    const bool bracketed = exponent != 1 && symbol.find('/') != std::string_view::npos;
    std::string term = bracketed ? fmt::format("({})", symbol) : std::string(symbol);
    if (std::abs(exponent) > 1) term += superscript(std::abs(exponent));
    if (exponent < 0) below += "/" + term;
    if (exponent > 0) above += (above.empty() ? "" : " ") + term;
  }
  return (above.empty() && !below.empty() ? "1" : above) + below;
}

std::string label(const Dimension& d, bool comoving, int h_power = 0) {
  return spell({{d.fixed_unit, d.fixed_unit.empty() ? 0 : 1},
                {"M☉", d.mass},
                {comoving ? "ckpc" : "kpc", d.length},
                {"km/s", d.velocity},
                {"Gyr", d.time},
                {"h", h_power}});
}

std::string fits_label(const Dimension& d) {
  std::vector<std::string> terms;
  if (!d.fixed_unit.empty()) terms.push_back(d.fixed_unit);
  for (const auto& [symbol, exponent] :
       {Power{"solMass", d.mass}, {"kpc", d.length}, {"km", d.velocity}, {"s", -d.velocity}, {"Gyr", d.time}}) {
    if (exponent != 0) terms.push_back(exponent == 1 ? std::string(symbol) : fmt::format("{}{}", symbol, exponent));
  }
  return join(terms, " ");
}

double physical_power(const Units& units, const Dimension& d) {
  return d.expansion_power.value_or(d.length + d.velocity * units.velocity_power);
}

// One file unit in kpc, Msun, km/s and Gyr, before the factors of a and h.
double bare_factor(const Units& units, const Dimension& d) {
  return std::pow(units.length_kpc, d.length) * std::pow(units.mass_msun, d.mass) *
         std::pow(units.velocity_kms, d.velocity) * std::pow(units.time_gyr() * units.h_divisor(), d.time);
}

int h_power(const Units& units, const Dimension& d) { return units.per_h ? -(d.length + d.mass + d.time) : 0; }

std::string file_label(const Units& units, const Dimension& d) {
  if (!can_convert(units, d, UnitSystem::physical)) return "";
  const double rest = units.cosmological ? physical_power(units, d) - d.length : 0;
  double factor = bare_factor(units, d) * std::pow(units.expansion, rest);
  std::string unit = label(d, units.cosmological, units.little_h == 1 ? 0 : h_power(units, d));
  const bool is_below_an_au = units.length_kpc > 0 && units.length_kpc < 1e-9;  // Planets and test problems.
  if (is_below_an_au && !units.cosmological && d.time == 0 && d.fixed_unit.empty()) {
    factor *= std::pow(io::cm_per_kpc, d.length) * std::pow(io::grams_per_msun, d.mass) * std::pow(1e5, d.velocity);
    factor *= std::pow(units.h_divisor(), h_power(units, d));
    unit = spell({{"g", d.mass}, {"cm", d.length}, {"cm/s", d.velocity}});
  }
  const std::string number = multiplier(factor);
  return number.empty() ? unit : number + " " + unit;
}

// A number and the unit after it, in lower case, with any "/h" taken off.
struct Typed {
  double value = 0;
  std::string unit;
  bool per_h = false;
};

std::optional<Typed> split_unit(std::string_view text) {
  text = trim(text);
  const size_t digits_end = text.find_last_of("0123456789.") + 1;
  const auto value = digits_end == 0 && !text.empty() ? 1.0 : parse_number(text.substr(0, digits_end));
  if (!value || !std::isfinite(*value)) return std::nullopt;
  Typed typed{*value, lower(trim(text.substr(digits_end)))};
  typed.per_h = typed.unit.ends_with("/h");
  if (typed.per_h) typed.unit.resize(typed.unit.size() - 2);
  return typed;
}

double kpc_in(std::string_view unit) {
  constexpr double cm = 1 / io::cm_per_kpc;
  constexpr std::array<std::pair<std::string_view, double>, 9> known{{{"pc", 1e-3},
                                                                      {"kpc", 1},
                                                                      {"mpc", 1e3},
                                                                      {"gpc", 1e6},
                                                                      {"au", 1.495978707e13 * cm},
                                                                      {"ly", 9.4607304725808e17 * cm},
                                                                      {"cm", cm},
                                                                      {"m", 100 * cm},
                                                                      {"km", 1e5 * cm}}};
  for (const auto& [name, kpc] : known) {
    if (name == unit) return kpc;
  }
  return 0;
}

}  // namespace

Dimension operator*(const Dimension& a, const Dimension& b) {
  Dimension product{a.length + b.length, a.mass + b.mass, a.velocity + b.velocity, a.time + b.time, a.fixed_unit};
  if (!b.fixed_unit.empty()) product.fixed_unit += (a.fixed_unit.empty() ? "" : " ") + b.fixed_unit;
  if (a.expansion_power || b.expansion_power) {
    product.expansion_power = a.expansion_power.value_or(a.length) + b.expansion_power.value_or(b.length);
  }
  return product;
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
  if (system == UnitSystem::file) {
    const bool fixed = d.length == 0 && d.mass == 0 && d.velocity == 0 && d.time == 0;
    return {1, file_label(units, d), fixed ? d.fixed_unit : ""};
  }
  if (!can_convert(units, d, system)) {
    throw usage_error("the file's units are unknown; give --param FILE, or --length-unit and --mass-unit");
  }
  const bool comoving = units.cosmological && system == UnitSystem::comoving;
  const double power = units.cosmological ? physical_power(units, d) - (comoving ? d.length : 0) : 0;
  return {bare_factor(units, d) * std::pow(units.expansion, power) * std::pow(units.h_divisor(), h_power(units, d)),
          label(d, comoving), fits_label(d)};
}

std::string time_label(const Units& units, double time, UnitSystem system) {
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

Length parse_length(std::string_view text) {
  if (const auto typed = split_unit(text)) {
    const std::string_view unit = typed->unit;
    if (unit.empty() && !typed->per_h) return {typed->value};
    if (kpc_in(unit) > 0) return {typed->value, kpc_in(unit), typed->per_h};
    if ((unit.starts_with('c') || unit.starts_with('p')) && kpc_in(unit.substr(1)) > 0) {
      return {typed->value, kpc_in(unit.substr(1)), typed->per_h, unit[0] == 'c'};
    }
  }
  throw usage_error("'{}' is not a length; give a number, alone or with pc, kpc, Mpc, Gpc, au, ly, cm, m or km", text);
}

double in_file_units(const Length& length, const Units& units, UnitSystem system) {
  if (length.unit_kpc == 0) return length.value;
  if (units.length_kpc <= 0) {
    throw usage_error("a length has a unit, but the file's length unit is unknown; give --param FILE or --length-unit");
  }
  if (length.per_h && units.little_h <= 0) throw usage_error("the file does not give h; type the length without /h");
  const bool comoving = length.comoving.value_or(system == UnitSystem::comoving);
  const double kpc = length.value * length.unit_kpc / (length.per_h ? units.little_h : 1);
  return kpc / conversion(units, dimensions::length, comoving ? UnitSystem::comoving : UnitSystem::physical).factor;
}

Mass parse_mass(std::string_view text) {
  if (const auto typed = split_unit(text)) {
    const std::string& unit = typed->unit;
    if (unit.empty() || unit == "msun" || unit == "msol" || unit == "m☉") return {typed->value, typed->per_h};
    if (unit == "g" || unit == "kg") return {typed->value * (unit == "g" ? 1 : 1e3) / io::grams_per_msun, typed->per_h};
  }
  throw usage_error("'{}' is not a mass; give a number of solar masses, or one with Msun, g or kg", text);
}

}  // namespace hubble
