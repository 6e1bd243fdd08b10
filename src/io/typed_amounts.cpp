// The lengths and masses of io/units.hpp, as people type them.
#include <cmath>
#include <optional>
#include <string_view>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/named_unit.hpp"
#include "io/units.hpp"

namespace hubble {
namespace {

// A number, and the unit after it in any letter case. The unit is empty if the number is bare, or has only "/h".
struct Typed {
  double value = 0;
  NamedUnit unit;

  bool is(const UnitKind& kind) const { return unit.kind == kind && (unit.little_h == 0 || unit.little_h == -1); }
};

std::optional<Typed> split_unit(std::string_view text) {
  text = trim(text);
  const size_t digits_end = text.find_last_of("0123456789.") + 1;
  const auto value = digits_end == 0 && !text.empty() ? 1.0 : parse_number(text.substr(0, digits_end));
  const std::optional<NamedUnit> unit = find_unit(lower(text.substr(digits_end)));
  return value && std::isfinite(*value) && unit ? std::optional(Typed{*value, *unit}) : std::nullopt;
}

}  // namespace

Length parse_length(std::string_view text) {
  if (const auto typed = split_unit(text)) {
    const NamedUnit& unit = typed->unit;
    if (unit.powers.empty() && unit.little_h == 0) return {typed->value};
    if (typed->is({.length = 1})) {
      const bool is_marked = unit.comoving != 0 || unit.says_physical;
      return {typed->value, static_cast<double>(unit.size), unit.little_h != 0,
              is_marked ? std::optional(unit.comoving != 0) : std::nullopt};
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
  if (const auto typed = split_unit(text);
      typed && (typed->is({.mass = 1}) || (typed->is({}) && typed->unit.powers.empty())))
    return {typed->value * static_cast<double>(typed->unit.size), typed->unit.little_h != 0};
  throw usage_error("'{}' is not a mass; give a number of solar masses, or one with Msun, g or kg", text);
}

}  // namespace hubble
