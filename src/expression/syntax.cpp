#include "expression/syntax.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "io/named_unit.hpp"

namespace hubble::expression {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '.'; }
bool starts_character(char c) { return (c & 0xc0) != 0x80; }  // In UTF-8.

std::string_view first_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_in_word) - text.begin());
}

// Of "1.5", ".5e-3" or Fortran's "1.5D+00", at the start of the text.
size_t length_of_number(std::string_view text) {
  const auto is_one_of = [&](size_t at, std::string_view set) { return text.find_first_of(set, at) == at; };
  const auto after_digits = [&](size_t at) { return std::min(text.find_first_not_of("0123456789", at), text.size()); };
  size_t end = after_digits(0);
  if (is_one_of(end, ".") && (end > 0 || after_digits(1) > 1)) end = after_digits(end + 1);
  if (end == 0 || !is_one_of(end, "eEdD")) return end;
  const size_t digits = end + (is_one_of(end + 1, "+-") ? 2 : 1);
  return after_digits(digits) > digits ? after_digits(digits) : end;
}

// How tightly an operator holds its operands.
enum Binding { as_or = 1, as_and, as_not, as_comparison, as_sum, as_product, as_wedge, as_prefix, as_power };

struct Operator {
  std::string_view typed;
  std::string_view name;
  Binding binding;
  std::optional<Dialect> only_in;
};

// A spelling comes before any shorter one with which it begins.
constexpr Dialect quantities = Dialect::quantities, algebra = Dialect::algebra;
constexpr std::array<Operator, 21> infixes{{{"or", "or", as_or, quantities},
                                            {"||", "or", as_or, quantities},
                                            {"|", "or", as_or, quantities},
                                            {"and", "and", as_and, quantities},
                                            {"&&", "and", as_and, quantities},
                                            {"&", "and", as_and, quantities},
                                            {"<=", "<=", as_comparison, quantities},
                                            {">=", ">=", as_comparison, quantities},
                                            {"==", "==", as_comparison, quantities},
                                            {"!=", "!=", as_comparison, quantities},
                                            {"<", "<", as_comparison, quantities},
                                            {">", ">", as_comparison, quantities},
                                            {"=", "==", as_comparison, quantities},
                                            {"**", "^", as_power, quantities},
                                            {"^", "^", as_power, quantities},
                                            {"+", "+", as_sum},
                                            {"-", "-", as_sum},
                                            {"*", "*", as_product},
                                            {"/", "/", as_product},
                                            {"^", "^", as_wedge, algebra},
                                            {"|", "|", as_wedge, algebra}}};
constexpr std::array<Operator, 5> prefixes{{{"not", "not", as_not, quantities},
                                            {"~", "not", as_not, quantities},
                                            {"~", "~", as_prefix, algebra},
                                            {"+", "+", as_prefix},
                                            {"-", "-", as_prefix}}};

class Parser {
 public:
  Parser(std::string_view text, Dialect dialect, std::span<const std::string> stored_names)
      : text_(text), dialect_(dialect), stored_names_(stored_names) {}

  std::vector<Step> whole() && {
    advance(0);
    expression(as_or);
    if (!rest().empty()) expected("an operator, such as *");
    return std::move(steps_);
  }

 private:
  // An operand, and all operators after it that bind at least so tightly.
  void expression(int least) {
    if (++depth_ > most_depth) fail(fmt::format("it nests more than {} deep", most_depth));
    operand();
    size_t right_side = 0, right_end = 0;  // Its steps, if the last operator was a comparison.
    for (const Operator* next = nullptr; (next = operator_among(infixes)) != nullptr && next->binding >= least;) {
      const bool is_chained = right_end > 0 && next->binding == as_comparison;
      if (is_chained) repeat(right_side, right_end);
      const size_t position = advance(next->typed.size());
      right_side = steps_.size();
      if (next->binding != as_comparison || !take_fortran_limit())
        expression(next->binding == as_power ? as_prefix : next->binding + 1);
      right_end = next->binding == as_comparison ? steps_.size() : 0;
      steps_.push_back({Step::Kind::sign, std::string(next->name), position, 2});
      if (is_chained) steps_.push_back({Step::Kind::sign, "and", position, 2});
    }
    --depth_;
  }

  void operand() {
    const std::string_view word = first_word(rest());
    if (const std::string* name = stored_name()) {
      steps_.push_back({Step::Kind::name, *name, advance(name->size())});
    } else if (const Operator* prefix = operator_among(prefixes)) {
      const size_t position = advance(prefix->typed.size());
      expression(prefix->binding);
      steps_.push_back({Step::Kind::sign, std::string(prefix->name), position, 1});
    } else if (length_of_number(rest()) > 0) {
      number(length_of_number(rest()));
    } else if (!word.empty() && is_letter(word[0])) {
      name_or_call(word);
    } else if (rest().starts_with('{')) {
      const size_t end = rest().find('}');
      if (end == std::string_view::npos) fail("expected '}' after this name");
      steps_.push_back({Step::Kind::name, std::string(rest().substr(1, end - 1)), advance(end + 1)});
    } else {
      if (!take('(')) fail("expected a number, a name or '('");
      expression(as_or);
      if (!take(')')) expected("')'");
    }
  }

  void name_or_call(std::string_view word) {
    Step step{Step::Kind::name, std::string(word), advance(word.size())};
    if (take('(')) {
      step.kind = Step::Kind::call;
      do {
        expression(as_or);
        ++step.operands;
      } while (take(','));
      if (!take(')')) expected("',' or ')'");
    }
    steps_.push_back(std::move(step));
  }

  void number(size_t length) {
    const std::string_view digits = rest().substr(0, length);
    const std::optional<double> value = parse_number(digits);
    if (!value || !std::isfinite(*value)) fail(fmt::format("'{}' is not a finite number", digits));
    Step& step = steps_.emplace_back(Step{Step::Kind::number, std::string(digits), at_, 0, *value});
    at_ += length;
    if (dialect_ == quantities) step.unit = rest().substr(0, unit_suffix_length(rest()));
    if (dialect_ == quantities && first_word(rest()) == "r200") return times_name(first_word(rest()));
    if (dialect_ == quantities && step.unit.empty() && !rest().empty() && is_letter(rest()[0])) refuse_suffix();
    advance(step.unit.size());
  }

  // A halo's radius is a name, and yet may follow a number as a unit does.
  void times_name(std::string_view name) {
    const size_t position = advance(name.size());
    steps_.back().unit.clear();
    steps_.push_back({Step::Kind::name, std::string(name), position});
    steps_.push_back({Step::Kind::sign, "*", position, 2});
  }

  [[noreturn]] void refuse_suffix() const {
    const std::string_view word = first_word(rest());
    if (stored_name() != nullptr) fail(fmt::format("'{}' is not a unit; put * before it", word));
    try {
      parse_unit(word);
    } catch (const Error& error) {
      fail(error.what());
    }
    fail("write a unit's power with ^, as in cm^3");
  }

  // Fortran leaves the E out of 1.0-100. That is a number only where it is the whole limit of a cut.
  bool take_fortran_limit() {
    const std::string_view limit = trim(rest());
    const bool has_exponent =
        limit.size() > 5 && is_digit(limit[limit.size() - 5]) && limit.find_last_of("+-") == limit.size() - 4;
    const std::optional<double> value = steps_.size() == 1 && has_exponent ? parse_number(limit) : std::nullopt;
    if (value) steps_.push_back({Step::Kind::number, std::string(limit), advance(limit.size()), 0, *value});
    return value.has_value();
  }

  // Among equally long ones, that in the typed letter case wins. Before a bracket, a word is a function.
  const std::string* stored_name() const {
    const std::string_view text = rest();
    const std::string* best = nullptr;
    for (const std::string& name : stored_names_) {
      if (name.empty() || name.size() > text.size() || (best != nullptr && name.size() < best->size())) continue;
      const std::string_view typed = text.substr(0, name.size()), after = text.substr(name.size());
      if (lower(typed) != lower(name) || trim(after).starts_with('(')) continue;
      if (is_in_word(name.back()) && !first_word(after).empty()) continue;
      if (at_ > 0 && !is_letter(name[0]) && parse_number(name)) continue;  // A column called 5 leaves x<5 alone.
      if (best == nullptr || name.size() > best->size() || typed == name) best = &name;
    }
    return best;
  }

  const Operator* operator_among(std::span<const Operator> known) const {
    const auto found = std::ranges::find_if(known, [&](const Operator& one) {
      if (one.only_in.value_or(dialect_) != dialect_) return false;
      return is_letter(one.typed[0]) ? lower(first_word(rest())) == one.typed : rest().starts_with(one.typed);
    });
    return found == known.end() ? nullptr : &*found;
  }

  // In a<b<c, the second comparison needs b again.
  void repeat(size_t begin, size_t end) {
    if (steps_.size() + end - begin > most_steps) fail(fmt::format("it has more than {} steps", most_steps));
    for (size_t i = begin; i < end; ++i) steps_.push_back(Step(steps_[i]));
  }

  std::string_view rest() const { return text_.substr(at_); }

  // Passes some characters and the blanks after them, and returns where they began.
  size_t advance(size_t length) {
    return std::exchange(at_, std::min(text_.find_first_not_of(" \t\r\n", at_ + length), text_.size()));
  }

  bool take(char symbol) {
    const bool is_next = rest().starts_with(symbol);
    if (is_next) advance(1);
    return is_next;
  }

  [[noreturn]] void fail(std::string_view what) const { throw mistake(text_, at_, what); }

  // After an operand. If it is a number and a unit follows, a hint helps more.
  [[noreturn]] void expected(std::string_view what) const {
    const auto last = std::ranges::max_element(steps_, {}, &Step::position);
    if (last->kind != Step::Kind::number || unit_suffix_length(rest()) == 0 || dialect_ != quantities)
      fail(fmt::format("expected {}", what));
    fail(last->unit.empty() ? "write a unit right after its number, with no space, as in 10kpc"
                            : "join the parts of a unit with * or /, as in 10keV*cm^2");
  }

  std::string_view text_;
  Dialect dialect_;
  std::span<const std::string> stored_names_;
  size_t at_ = 0;
  int depth_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> parse(std::string_view text, Dialect dialect, std::span<const std::string> stored_names) {
  if (dialect == quantities && text.size() > most_characters) {
    throw usage_error("an expression may have {} characters, and this has {}; name its parts with define",
                      most_characters, text.size());
  }
  return Parser(text, dialect, stored_names).whole();
}

Error mistake(std::string_view text, size_t position, std::string_view what) {
  constexpr size_t reach = 40;  // Of the text that is shown on either side.
  size_t begin = position > reach ? position - reach : 0, end = std::min(text.size(), position + reach);
  while (begin > 0 && !starts_character(text[begin])) --begin;
  while (end < text.size() && !starts_character(text[end])) ++end;
  std::string shown(text.substr(begin, end - begin));
  std::ranges::replace_if(shown, [](char c) { return c >= 0 && c < ' '; }, ' ');
  const std::string place =
      position >= text.size()
          ? "the end"
          : fmt::format("character {}", std::ranges::count_if(text.substr(0, position), starts_character) + 1);
  return usage_error("at {} of '{}{}{}': {}", place, begin > 0 ? "..." : "", shown, end < text.size() ? "..." : "",
                     what);
}

bool is_plain_name(std::string_view text) { return !text.empty() && is_letter(text[0]) && first_word(text) == text; }

}  // namespace hubble::expression
