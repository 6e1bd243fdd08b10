#include "io/named_unit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "io/constants.hpp"

namespace hubble {
namespace {

// Dimension::fixed_unit holds a power that is no simple fraction to five decimals.
bool is_same_power(double a, double b) { return std::abs(a - b) < 1e-4; }

struct UsualKind {
  UnitKind kind;
  std::string_view name;
  std::string_view unit;
};

constexpr std::array<UsualKind, 15> usual_kinds{{{{}, "a plain number", ""},
                                                 {{1}, "a length", "kpc"},
                                                 {{2}, "an area", "kpc^2"},
                                                 {{3}, "a volume", "kpc^3"},
                                                 {{0, 1}, "a mass", "Msun"},
                                                 {{0, 0, 1}, "a time", "Myr"},
                                                 {{0, 0, 0, 1}, "a temperature", "K"},
                                                 {{1, 0, -1}, "a velocity", "km/s"},
                                                 {{-3, 1}, "a density", "Msun/kpc^3"},
                                                 {{-2, 1}, "a surface density", "Msun/pc^2"},
                                                 {{-3}, "a number per volume", "cm^-3"},
                                                 {{-2}, "a number per area", "cm^-2"},
                                                 {{2, 1, -2}, "an energy", "erg"},
                                                 {{2, 1, -3}, "a power", "erg/s"},
                                                 {{-1, 1, -2}, "a pressure", "erg/cm^3"}}};

std::vector<io::UnitPower> in_cgs(const UnitKind& kind) {
  return {{"g", kind.mass}, {"K", kind.temperature}, {"cm", kind.length}, {"s", kind.time}};
}

void require_same_kind(const UnitKind& from, const UnitKind& to, const NamedUnit& named) {
  if (from == to) return;
  const std::string name = io::spell(named.powers);
  throw usage_error("{} cannot be given in {}, which is for {}", describe(from), name.empty() ? "no unit" : name,
                    describe(to));
}

// FITS allows only a power of ten before a unit. astropy reads any other number too.
std::string with_number(double number, const std::string& unit) {
  if (number == 1) return unit;
  const double exponent = std::round(std::log10(number));
  const std::string digits = std::abs(number / std::pow(10, exponent) - 1) < 1e-14 ? fmt::format("10**{}", exponent)
                                                                                   : fmt::format("{:.10g}", number);
  return unit.empty() ? digits : digits + " " + unit;
}

}  // namespace

bool UnitKind::operator==(const UnitKind& other) const {
  return is_same_power(length, other.length) && is_same_power(mass, other.mass) && is_same_power(time, other.time) &&
         is_same_power(temperature, other.temperature);
}

double unit_ratio(const NamedUnit& from, const NamedUnit& to) {
  require_same_kind(from.kind, to.kind, to);
  if (!is_same_power(from.little_h, to.little_h) || !is_same_power(from.comoving, to.comoving)) {
    throw usage_error("the two units differ by factors of a or h, which only a snapshot gives; use map-unit");
  }
  return static_cast<double>(from.size / to.size);
}

double comoving_power(const NamedUnit& unit, const Units& units, UnitSystem system) {
  return units.cosmological ? unit.comoving + (system == UnitSystem::comoving ? unit.unmarked_parsecs : 0) : 0;
}

long double physical_size(const NamedUnit& unit, const Units& units, UnitSystem system) {
  if (unit.little_h != 0 && units.little_h <= 0) throw usage_error("the file does not give h; type the unit without h");
  return unit.size * std::pow(units.little_h, unit.little_h) *
         std::pow(units.expansion, comoving_power(unit, units, system));
}

std::optional<UnitKind> kind_of(const Dimension& d) {
  const std::optional<NamedUnit> fixed = d.is_known() ? find_unit(d.fixed_unit) : std::nullopt;
  if (!fixed) return std::nullopt;
  return UnitKind{fixed->kind.length + d.length + d.velocity, fixed->kind.mass + d.mass,
                  fixed->kind.time + d.time - d.velocity, fixed->kind.temperature};
}

long double physical_size(const Dimension& d, const Units& units) {
  const auto power = [](long double base, long double exponent) { return std::pow(base, exponent); };
  return conversion(units, d, UnitSystem::physical).factor * power(1e5L / io::cm_per_kpc, d.velocity) *
         power(io::seconds_per_gyr, d.time) * physical_size(parse_unit(d.fixed_unit), units, UnitSystem::physical);
}

Dimension fixed_dimension(const NamedUnit& unit, const Units& units, UnitSystem system) {
  Dimension d{.fixed_unit = io::spell_for_fits(unit.powers),
              .scale = unit.number * static_cast<double>(physical_size(unit, units, system) / unit.size)};
  d.is_number = d.fixed_unit.empty();
  return d;
}

Dimension file_dimension(const UnitKind& kind) {
  const double velocity = kind.time < 0 && kind.length >= -kind.time ? -kind.time : 0;
  return {.length = kind.length - velocity,
          .mass = kind.mass,
          .velocity = velocity,
          .time = kind.time + velocity,
          .fixed_unit = io::spell_for_fits({{"K", kind.temperature}}),
          .is_number = kind == UnitKind{}};
}

Conversion conversion(const Units& units, const Dimension& dimension, const NamedUnit& to, UnitSystem system) {
  const std::optional<UnitKind> kind = kind_of(dimension);
  if (!kind) throw usage_error("the unit of these values is unknown, so they cannot be given in another");
  require_same_kind(*kind, to.kind, to);
  const double comoving = comoving_power(to, units, system);
  Conversion unit{.factor = static_cast<double>(physical_size(dimension, units) / physical_size(to, units, system)),
                  .comoving = comoving != 0};
  if (!std::isnormal(unit.factor)) throw usage_error("the values cannot be held in that unit; choose a nearer one");
  unit.fits_label = with_number(to.number * std::pow(units.little_h, to.little_h), io::spell_for_fits(to.powers));

  std::vector<io::UnitPower> powers = to.powers;
  for (io::UnitPower& power : powers) {
    const bool is_length =
        power.symbol.ends_with("pc") ||
        (to.comoving != 0 && is_same_power(power.exponent, comoving) && parse_unit(power.symbol).kind == UnitKind{1});
    if (unit.comoving && is_length) power.symbol.insert(0, "c");
  }
  powers.emplace_back("h", to.little_h);
  const std::string number = io::multiplier(to.number), symbols = io::spell(powers);
  unit.label = number.empty() || symbols.empty() ? number + symbols : number + " " + symbols;
  return unit;
}

std::string unit_name(const Units& units, const Dimension& dimension, UnitSystem system) {
  if (system != UnitSystem::file) return conversion(units, dimension, system).fits_label;
  if (!can_convert(units, dimension, UnitSystem::physical)) return {};
  const Conversion physical = conversion(units, dimension, UnitSystem::physical);
  const std::string number = fmt::format("{:.10g}", physical.factor);
  if (number == "1" || !dimension.is_known()) return physical.fits_label;
  return physical.fits_label.empty() ? number : number + " " + physical.fits_label;
}

std::string describe(const UnitKind& kind) {
  const auto* usual = std::ranges::find(usual_kinds, kind, &UsualKind::kind);
  return usual != usual_kinds.end() ? std::string(usual->name) : "a value in " + io::spell(in_cgs(kind));
}

std::string example_of(const UnitKind& kind) {
  const auto* usual = std::ranges::find(usual_kinds, kind, &UsualKind::kind);
  if (usual != usual_kinds.end()) return std::string(usual->unit);
  std::string unit;
  for (const auto& [symbol, exponent] : in_cgs(kind)) {
    if (is_same_power(exponent, 0)) continue;
    const double shown = unit.empty() ? exponent : std::abs(exponent);
    unit += (unit.empty() ? "" : exponent > 0 ? "*" : "/") + symbol + (shown == 1 ? "" : fmt::format("^{:g}", shown));
  }
  return unit;
}

}  // namespace hubble
