#include "commands/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/ids.hpp"
#include "session/shown.hpp"

namespace hubble::arguments {
namespace {

bool is_any(std::string_view text, std::initializer_list<std::string_view> known) {
  return std::ranges::find(known, lower(trim(text))) != known.end();
}

std::vector<std::string_view> exactly(std::string_view text, size_t how_many) {
  std::vector<std::string_view> found = pieces(text);
  if (found.size() != how_many) throw usage_error("'{}' should be {} numbers with commas between", text, how_many);
  return found;
}

void add_family(Selection& selection, const std::string& word) {
  for (const Family family : all_families) {
    if (word == name_of(family)) return selection.families.add(family);
  }
  if (word == "all") return selection.families.add(FamilySet::all());
  if (word == "stars") return selection.families.add(Family::star);
  if (word == "dm") return selection.families.add(Family::dark);
  const auto type = parse_count(word.starts_with("type") ? word.substr(4) : word);
  if (word == "highres") {
    selection.highres = true;
  } else if (type && *type < gadget_types) {
    selection.types |= 1U << *type;
  } else {
    throw usage_error("'{}' is not a family; give gas, dark, star, bh, highres, all, or type0 to type5", word);
  }
}

}  // namespace

bool is_word(std::string_view text, std::string_view word) { return is_any(text, {word}); }
bool is_off(std::string_view text) { return is_any(text, {"off", "none", "no", "false"}); }
bool is_automatic(std::string_view text) { return is_any(text, {"auto", "automatic"}); }

std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> found;
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '(' || text[i] == '{' ? 1 : text[i] == ')' || text[i] == '}' ? -1 : 0;
    if (depth > 0 || separators.find(text[i]) == std::string_view::npos) continue;
    found.push_back(trim(text.substr(begin, i - begin)));
    begin = i + 1;
  }
  found.push_back(trim(text.substr(begin)));
  return found;
}

std::vector<std::string_view> pieces(std::string_view text) {
  std::vector<std::string_view> found = split_outside_brackets(text, ",");
  if (found.size() > 1) return found;
  found = split_outside_brackets(text, " \t\r\n");
  std::erase(found, "");
  return found;
}

bool toggle(std::string_view text) {
  if (is_any(text, {"", "on", "true", "yes", "1", "t", ".true."})) return true;
  if (is_any(text, {"off", "false", "no", "0", "f", ".false."})) return false;
  throw usage_error("'{}' is neither on nor off", text);
}

double number(std::string_view text) {
  const auto value = parse_number(trim(text));
  if (!value || !std::isfinite(*value)) throw usage_error("'{}' is not a finite number", text);
  return *value;
}

double positive(std::string_view text) {
  const double value = number(text);
  if (value <= 0) throw usage_error("'{}' should be above 0", text);
  return value;
}

uint64_t count(std::string_view text, uint64_t least, uint64_t most) {
  const auto value = parse_count(trim(text));
  if (!value || *value < least || *value > most) {
    throw usage_error("'{}' should be a whole number from {} to {}", text, least, format_count(most));
  }
  return *value;
}

uint64_t bytes(std::string_view text) {
  const std::string size = lower(trim(text));
  const size_t end = size.find_last_of("0123456789.") + 1;
  const std::optional<double> value = parse_number(std::string_view(size).substr(0, end));
  const std::string_view unit = trim(std::string_view(size).substr(end));
  const size_t power = unit.empty() ? std::string_view::npos : std::string_view("bkmgt").find(unit[0]);
  const bool is_known = power == 0 ? unit == "b" : power < 5 && is_any(unit.substr(1), {"", "b", "ib"});
  const double total = value && is_known ? *value * std::pow(unit.ends_with("ib") ? 1024 : 1000, power) : 0;
  if (!(total >= 1 && total < 0x1p62)) throw usage_error("'{}' should be a size, such as 500MB or 2GB", text);
  return static_cast<uint64_t>(std::round(total));
}

int64_t id(std::string_view text) {
  const std::optional<int64_t> value = parse_id(trim(text));
  if (!value) throw usage_error("'{}' should be an id, which is a whole number of at most 64 bits", text);
  return *value;
}

std::vector<double> numbers(std::string_view text, size_t how_many) {
  std::vector<double> values;
  for (const std::string_view piece : exactly(text, how_many)) values.push_back(number(piece));
  return values;
}

size_t choice(std::string_view text, std::span<const std::string> choices) {
  const auto found = std::ranges::find(choices, lower(trim(text)));
  if (found == choices.end()) throw usage_error("'{}' is not one of {}", text, join(choices));
  return found - choices.begin();
}

TypedLength length(std::string_view text) {
  constexpr std::string_view unit = "r200";
  std::string word = lower(trim(text));
  if (word.ends_with("r200c")) word.pop_back();
  if (!word.ends_with(unit)) return {parse_length(text)};
  word.resize(word.size() - unit.size());
  return {{word.empty() ? 1 : number(word)}, true};
}

TypedLength positive_length(std::string_view text) {
  const TypedLength typed = length(text);
  if (typed.amount.value <= 0) throw usage_error("'{}' should be above 0", text);
  return typed;
}

std::vector<TypedLength> lengths(std::string_view text, size_t how_many) {
  std::vector<TypedLength> values;
  for (const std::string_view piece : exactly(text, how_many)) values.push_back(length(piece));
  return values;
}

Selection families(std::string_view text) {
  Selection selection{.families = {}};
  const auto names = words(text, ",+ \t");
  if (names.empty()) throw usage_error("name a family: gas, dark, star, bh, highres or all");
  for (const std::string_view name : names) add_family(selection, lower(name));
  return selection;
}

std::optional<Selection> families_if_any(std::string_view text) {
  try {
    return families(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Turn turn(std::string_view text) {
  static const std::vector<std::string> axes{"x", "y", "z"};
  const std::vector<std::string_view> parts = pieces(text);
  if (parts.size() != 2) throw usage_error("'{}' should be an axis and degrees, such as x,-30", text);
  Turn turn{Vec3{0}, number(parts[1])};
  turn.axis[static_cast<int>(choice(parts[0], axes))] = 1;
  return turn;
}

std::string text_of(double value) { return fmt::format("{}", value == 0 ? 0 : value); }

std::string text_of(Vec3 value) { return text_of(value.x) + "," + text_of(value.y) + "," + text_of(value.z); }

}  // namespace hubble::arguments
