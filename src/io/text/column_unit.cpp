#include "io/text/column_unit.hpp"

#include <algorithm>

namespace hubble::io::text {

std::optional<NamedUnit> find_column_unit(std::string_view text) {
  const auto is_basic = [](const UnitPower& power) {
    const UnitKind kind = parse_unit(power.symbol).kind;
    return power.symbol != "d" && (kind == UnitKind{1} || kind == UnitKind{0, 1} || kind == UnitKind{0, 0, 1});
  };
  std::optional<NamedUnit> unit = find_unit(text);
  const bool has_symbol = unit && (!unit->powers.empty() || unit->little_h != 0);
  return has_symbol && std::ranges::all_of(unit->powers, is_basic) ? unit : std::nullopt;
}

std::string with_standard_prefixes(std::string_view unit) {
  std::string spelled(unit);
  const size_t at = spelled.find("mpc");
  return at == std::string::npos ? spelled : spelled.replace(at, 3, "(1e-3 pc)");
}

}  // namespace hubble::io::text
