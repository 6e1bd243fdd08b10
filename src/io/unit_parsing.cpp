// The symbols of units, and the ways in which they are put together.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/named_unit.hpp"

namespace hubble {
namespace {

struct Symbol {
  std::string_view name;     // As FITS and astropy spell it.
  std::string_view aliases;  // These are taken in any letter case.
  double size;
  UnitKind kind;
};

constexpr double cm = 1 / io::cm_per_kpc, gram = 1 / io::grams_per_msun, erg = gram * cm * cm,
                 year = io::seconds_per_year;
constexpr double electron_volt = 1.602176634e-12 * erg;
constexpr UnitKind length{1}, mass{0, 1}, duration{0, 0, 1}, energy{2, 1, -2}, power{2, 1, -3}, pressure{-1, 1, -2},
    field{-0.5, 0.5, -1};

const std::vector<Symbol>& symbols() {
  const double gauss = std::sqrt(gram / cm);
  static const std::vector<Symbol> all{{"pc", "pc parsec", 1e-3, length},
                                       {"kpc", "kpc", 1, length},
                                       {"Mpc", "mpc", 1e3, length},
                                       {"Gpc", "gpc", 1e6, length},
                                       {"AU", "au", io::cm_per_au * cm, length},
                                       {"lyr", "lyr ly", 9.4607304725808e17 * cm, length},
                                       {"solRad", "solrad rsun r_sun rsol", 6.957e10 * cm, length},
                                       {"cm", "cm", cm, length},
                                       {"m", "", 1e2 * cm, length},
                                       {"km", "km", 1e5 * cm, length},
                                       {"solMass", "solmass msun m_sun msol m_sol msolar m☉ m⊙", 1, mass},
                                       {"jupiterMass", "mjup m_jup", 1.8981245973360505e30 * gram, mass},
                                       {"earthMass", "mearth m_earth", 5.972167867791379e27 * gram, mass},
                                       {"M_p", "m_p", io::grams_per_proton * gram, mass},
                                       {"g", "", gram, mass},
                                       {"kg", "kg", 1e3 * gram, mass},
                                       {"s", "sec", 1, duration},
                                       {"d", "day days", 86400, duration},
                                       {"yr", "yr year years", year, duration},
                                       {"kyr", "kyr", 1e3 * year, duration},
                                       {"Myr", "myr", 1e6 * year, duration},
                                       {"Gyr", "gyr", 1e9 * year, duration},
                                       {"Hz", "", 1, {.time = -1}},
                                       {"K", "kelvin", 1, {.temperature = 1}},
                                       {"erg", "erg ergs", erg, energy},
                                       {"J", "", 1e7 * erg, energy},
                                       {"eV", "ev", electron_volt, energy},
                                       {"keV", "kev", 1e3 * electron_volt, energy},
                                       {"MeV", "", 1e6 * electron_volt, energy},
                                       {"GeV", "gev", 1e9 * electron_volt, energy},
                                       {"W", "", 1e7 * erg, power},
                                       {"solLum", "sollum lsun l_sun lsol l_sol l☉ l⊙", 3.828e33 * erg, power},
                                       {"dyn", "dyne", gram * cm, {1, 1, -2}},
                                       {"N", "", 1e5 * gram * cm, {1, 1, -2}},
                                       {"Ba", "", gram / cm, pressure},
                                       {"Pa", "", 10 * gram / cm, pressure},
                                       {"Jy", "", 1e-23 * gram, {0, 1, -2}},
                                       {"G", "gauss", gauss, field},
                                       {"mG", "", 1e-3 * gauss, field},
                                       {"uG", "µg μg microgauss", 1e-6 * gauss, field},
                                       {"nG", "", 1e-9 * gauss, field}};
  return all;
}

const Symbol* find_symbol(std::string_view word) {
  const std::string plain = lower(word);
  const auto found = std::ranges::find_if(symbols(), [&](const Symbol& symbol) {
    return word == symbol.name || std::ranges::count(words(symbol.aliases), plain) > 0;
  });
  return found == symbols().end() ? nullptr : &*found;
}

// Multiplies `unit` by a power of `factor`.
void multiply(NamedUnit& unit, const NamedUnit& factor, double exponent) {
  unit.kind.length += exponent * factor.kind.length;
  unit.kind.mass += exponent * factor.kind.mass;
  unit.kind.time += exponent * factor.kind.time;
  unit.kind.temperature += exponent * factor.kind.temperature;
  unit.size *= std::pow(factor.size, static_cast<long double>(exponent));
  unit.number *= std::pow(factor.number, exponent);
  for (const io::UnitPower& own : factor.powers) unit.powers.emplace_back(own.symbol, own.exponent * exponent);
  unit.little_h += exponent * factor.little_h;
  unit.comoving += exponent * factor.comoving;
  unit.says_physical |= factor.says_physical;
  unit.unmarked_parsecs += exponent * factor.unmarked_parsecs;
}

std::optional<NamedUnit> unit_of_word(std::string_view word) {
  if (word == "h" || lower(word) == "littleh") return NamedUnit{.little_h = 1};
  if (word.empty()) return std::nullopt;
  const Symbol* symbol = find_symbol(word);
  const bool is_marked = symbol == nullptr;
  if (is_marked && (word[0] == 'c' || word[0] == 'p')) symbol = find_symbol(word.substr(1));
  const bool is_physical = is_marked && symbol != nullptr && word[0] == 'p';
  if (symbol == nullptr && word.ends_with("cm")) symbol = find_symbol(word.substr(0, word.size() - 2));
  if (symbol == nullptr || (is_marked && symbol->kind != length)) return std::nullopt;
  return NamedUnit{.kind = symbol->kind,
                   .size = symbol->size,
                   .powers = {{symbol->name, 1}},
                   .comoving = is_marked && !is_physical ? 1.0 : 0.0,
                   .says_physical = is_physical,
                   .unmarked_parsecs = !is_marked && symbol->name.ends_with("pc") ? 1.0 : 0.0};
}

constexpr std::array<std::string_view, 11> superscripts{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", "⁻"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class UnitParser {
 public:
  // A suffix has no spaces and no numbers, and a ^ before each power.
  UnitParser(std::string_view text, bool is_suffix) : rest_(text), is_suffix_(is_suffix) {}

  // As many terms as make a unit. What follows them is left in rest().
  NamedUnit product(int depth = 0) {
    NamedUnit unit;
    for (bool is_first = true;; is_first = false) {
      const std::string_view before = rest_;
      const bool may_have_sign = !is_suffix_ || !is_first;
      skip_spaces();
      const bool divides = may_have_sign && take("/");
      const bool multiplies = may_have_sign && !divides && (take("*") || take("·") || take("×"));
      if (!is_suffix_ && !divides && !multiplies && !take(",")) take(".");
      skip_spaces();
      const bool is_joined = !is_suffix_ || is_first || divides || multiplies;
      const std::optional<NamedUnit> next = is_joined ? term(depth, is_first && depth == 0) : std::nullopt;
      if (!next) {
        rest_ = before;
        skip_spaces();
        return unit;
      }
      multiply(unit, *next, divides ? -exponent() : exponent());
    }
  }

  std::string_view rest() const { return rest_; }
  std::string_view unknown_word() const { return unknown_word_; }
  bool says_comoving() const { return says_comoving_; }

 private:
  static constexpr int deepest = 8;

  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  void skip_spaces() {
    if (!is_suffix_) rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  }

  template <class Number, class... Format>
  bool take_number(Number& value, Format... format) {
    const size_t sign = rest_.starts_with('+') ? 1 : 0, first = sign + (rest_.starts_with('-') ? 1 : 0);
    if (first >= rest_.size() || !is_digit(rest_[first])) return false;
    const char* begin = std::to_address(rest_.begin());
    const auto [end, error] = std::from_chars(begin + sign, begin + rest_.size(), value, format...);
    if (error == std::errc()) rest_.remove_prefix(end - begin);
    return error == std::errc();
  }

  // In a suffix, only the first G is the gauss: "1Msun*G" is a mass times the constant.
  std::optional<NamedUnit> term(int depth, bool is_first) {
    if (depth < deepest && !(is_suffix_ && is_first) && take("(")) {
      const NamedUnit inner = product(depth + 1);
      return take(")") && !(is_suffix_ && inner.powers.empty()) ? std::optional(inner) : std::nullopt;
    }
    if (double value = 0; !is_suffix_ && !rest_.empty() && is_digit(rest_[0]) && take_number(value))
      return NamedUnit{.size = value, .number = value};
    const std::string_view word = take_word();
    if (is_suffix_) return word == (is_first ? "h" : "G") ? std::nullopt : unit_of_word(word);
    says_comoving_ |= word == "comoving";
    if (word == "physical" || word == "proper") return NamedUnit{.says_physical = true};
    if (word == "comoving" || word == "peculiar" || word == "dimensionless") return NamedUnit{};
    std::optional<NamedUnit> unit = unit_of_word(word);
    if (!unit && unknown_word_.empty()) unknown_word_ = word;
    return unit;
  }

  std::string_view take_word() {
    const auto ends_word = [&](std::string_view text) {
      const auto c = static_cast<unsigned char>(text[0]);
      if (c < 128) return std::isalpha(c) == 0 && c != '_' && !(is_suffix_ && is_digit(text[0]));
      return text.starts_with("·") || text.starts_with("×") ||
             std::ranges::any_of(superscripts, [&](std::string_view raised) { return text.starts_with(raised); });
    };
    size_t end = 0;
    while (end < rest_.size() && !ends_word(rest_.substr(end))) ++end;
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return word;
  }

  std::optional<double> raised_exponent() {
    std::string digits;
    for (size_t k = 0; k < superscripts.size();) {
      const bool found = take(superscripts[k]);
      if (found) digits += "0123456789-"[k];
      k = found ? 0 : k + 1;
    }
    return digits.empty() ? std::nullopt : parse_number(digits);
  }

  // "3", "-1", "^3", "**-1.5", "^{-3}", "^(2/3)", FITS's "(2/3)", or "³". Without any, it is 1.
  double exponent() {
    const std::string_view before = rest_;
    if (const std::optional<double> raised = raised_exponent()) return *raised;
    const bool has_sign = take("^") || take("**");
    if (has_sign || !is_suffix_) {
      double above = 1, below = 1;
      if (take("(") || take("{")) {
        if (take_number(above) && (!take("/") || take_number(below)) && (take(")") || take("}"))) return above / below;
      } else if (int whole = 1; !has_sign) {
        if (take_number(whole)) return whole;
      } else if (take_number(above, std::chars_format::fixed)) {
        return above;
      }
    }
    rest_ = before;
    return 1;
  }

  std::string_view rest_;
  bool is_suffix_;
  bool says_comoving_ = false;
  std::string_view unknown_word_;
};

}  // namespace

std::optional<NamedUnit> find_unit(std::string_view text) {
  UnitParser parser(text, false);
  NamedUnit unit = parser.product();
  const auto is_sane = [](const io::UnitPower& one) { return std::abs(one.exponent) < 1000; };
  if (!parser.rest().empty() || !std::isnormal(unit.size) || !std::isnormal(unit.number) ||
      !std::isfinite(unit.little_h) || !std::ranges::all_of(unit.powers, is_sane))
    return std::nullopt;
  if (parser.says_comoving()) unit.comoving = unit.kind.length;
  if (parser.says_comoving() || unit.says_physical) unit.unmarked_parsecs = 0;
  return unit;
}

void warn_of_doubtful_prefix(std::string_view text, std::string_view source) {
  if (text.find("mpc") != std::string_view::npos)
    warn("{}: the unit mpc is taken as megaparsecs; write Mpc for those, or 1e-3 pc for milliparsecs", source);
}

NamedUnit parse_unit(std::string_view text) {
  warn_of_doubtful_prefix(text, text);
  if (std::optional<NamedUnit> unit = find_unit(text)) return std::move(*unit);
  UnitParser parser(text, false);
  parser.product();
  const std::string_view word = parser.unknown_word();
  if (word.empty()) throw usage_error("'{}' is not a unit; write one like Msun/yr/kpc^2, cm^-2 or erg/s", text);
  std::vector<std::string> names{"Msun", "Lsun"};
  for (const Symbol& symbol : symbols()) names.emplace_back(symbol.name);
  const std::string nearest = nearest_name(word, names);
  throw usage_error("'{}' is not a unit that Hubble knows{}", word,
                    nearest.empty() ? "; it knows " + join(names) : "; did you mean '" + nearest + "'?");
}

size_t unit_suffix_length(std::string_view text) {
  UnitParser parser(text, true);
  parser.product();
  return text.size() - parser.rest().size();
}

}  // namespace hubble
