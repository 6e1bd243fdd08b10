#include "io/unit_spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace hubble::io {
namespace {

std::string superscript(double whole) {
  constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string raised;
  for (const char c : std::to_string(std::lround(whole))) raised += c == '-' ? "⁻" : digits.at(c - '0');
  return raised;
}

// Files hold exponents such as -2/3 in single precision.
bool is_whole(double exponent) { return std::abs(exponent - std::round(exponent)) < 1e-4; }

std::string bracketed_fraction(double exponent) {
  for (int below = 2; below <= 12; ++below) {
    if (is_whole(exponent * below)) return fmt::format("({}/{})", std::lround(exponent * below), below);
  }
  return fmt::format("({:.5f})", exponent);
}

std::optional<double> parse_exponent(std::string_view text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return parse_number(text);
  const std::vector<std::string_view> pieces = split(text.substr(1, text.size() - 2), '/');
  if (pieces.empty() || pieces.size() > 2) return std::nullopt;
  const auto above = parse_number(pieces[0]), below = pieces.size() == 2 ? parse_number(pieces[1]) : 1.0;
  return above && below ? std::optional(*above / *below) : std::nullopt;
}

std::vector<UnitPower> gathered(const std::vector<UnitPower>& powers) {
  std::vector<UnitPower> distinct;
  for (const UnitPower& power : powers) {
    const auto same = std::ranges::find(distinct, power.symbol, &UnitPower::symbol);
    if (same != distinct.end()) {
      same->exponent += power.exponent;
    } else {
      distinct.push_back(power);
    }
  }
  std::erase_if(distinct, [](const UnitPower& power) { return std::abs(power.exponent) < 1e-4; });
  return distinct;
}

}  // namespace

std::vector<UnitPower> powers_in(std::string_view unit) {
  std::vector<UnitPower> powers;
  for (const std::string_view term : words(unit)) {
    const size_t end = std::min(term.find_first_of("-(0123456789/^*"), term.size());
    const std::optional<double> exponent = end > 0 ? parse_exponent(term.substr(end)) : std::nullopt;
    const bool is_power = exponent && std::abs(*exponent) < 1000;
    powers.emplace_back(is_power ? term.substr(0, end) : term, is_power ? *exponent : 1);
  }
  return powers;
}

std::string spell(const std::vector<UnitPower>& powers) {
  std::string above, below, unknown;
  const std::vector<UnitPower> distinct = gathered(powers);
  const bool has_slashes =
      std::ranges::any_of(distinct, [](const UnitPower& power) { return power.symbol != "?" && power.exponent > 0; });
  for (const auto& [symbol, exponent] : distinct) {
    if (symbol == "?") {
      unknown = "unknown unit";
      continue;
    }
    std::string term = symbol == "solMass" ? "M☉" : symbol == "solLum" ? "L☉" : symbol == "M_p" ? "m_p" : symbol;
    if (exponent != 1 && term.find('/') != std::string::npos) term = fmt::format("({})", term);
    const double shown = has_slashes ? std::abs(exponent) : exponent;
    term += !is_whole(shown) ? "^" + bracketed_fraction(shown) : std::lround(shown) != 1 ? superscript(shown) : "";
    if (shown != exponent) below += "/" + term;
    if (shown == exponent) above += (above.empty() ? "" : " ") + term;
  }
  const std::string known = above + below;
  return known.empty() || unknown.empty() ? known + unknown : known + " × " + unknown;
}

std::string spell_for_fits(const std::vector<UnitPower>& powers) {
  std::vector<std::string> terms;
  for (const auto& [symbol, exponent] : gathered(powers)) {
    if (std::ranges::any_of(symbol, [](char c) { return c < ' ' || c > '~'; })) return "";
    const std::string power = is_whole(exponent) ? std::to_string(std::lround(exponent)) : bracketed_fraction(exponent);
    terms.push_back(power == "1" ? symbol : symbol + power);
  }
  return join(terms, " ");
}

std::string spell_number(double value) {
  const double size = std::abs(value);
  if (!std::isnormal(value) || (size > 0.01 && size < 999)) return fmt::format("{:.3g}", value);
  const double exponent = std::floor(std::log10(size) + std::log10(1.001));
  const std::string digits = fmt::format("{:.3g}", std::max(1.0, size / std::pow(10, exponent)));
  return (value < 0 ? "-" : "") + (digits == "1" ? "10" : digits + "×10") + superscript(exponent);
}

// Codes round the solar mass differently, so four digits are too many.
std::string multiplier(double factor) {
  if (!std::isnormal(factor)) return "?";
  return std::abs(factor - 1) < 1e-3 ? "" : spell_number(factor);
}

}  // namespace hubble::io
