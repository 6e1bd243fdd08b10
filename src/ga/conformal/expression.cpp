#include "ga/conformal/expression.hpp"

#include <cctype>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ga/conformal/functions.hpp"

namespace hubble::ga::conformal {
namespace {

// From loose to tight: + and -; * and /; ^ (outer) and | (inner); the signs and ~ (reverse).
class Parser {
 public:
  Parser(std::string_view text, const Setting& setting) : rest_(trim(text)), setting_(setting) {}

  Multivector whole() {
    Multivector value = sum();
    if (!rest_.empty()) expected("an operator, such as *");
    return value;
  }

 private:
  static constexpr int most_depth = 100;

  Multivector sum() {
    for (Multivector value = product();;) {
      if (take('+')) {
        value = value + product();
      } else if (take('-')) {
        value = value - product();
      } else {
        return value;
      }
    }
  }

  Multivector product() {
    for (Multivector value = wedge();;) {
      if (take('*')) {
        value = value * wedge();
      } else if (take('/')) {
        const Multivector divisor = wedge();
        if (const char* reason = why_no_versor(divisor)) throw usage_error("a divisor is no versor: {}", reason);
        value = value * inverse(divisor);
      } else {
        return value;
      }
    }
  }

  Multivector wedge() {
    for (Multivector value = factor();;) {
      if (take('^')) {
        value = outer(value, factor());
      } else if (take('|')) {
        value = inner(value, factor());
      } else {
        return value;
      }
    }
  }

  Multivector factor() {
    if (++depth_ > most_depth) throw usage_error("it nests more than {} deep", most_depth);
    Multivector value = take('-') ? -1 * factor() : take('+') ? factor() : take('~') ? reverse(factor()) : atom();
    --depth_;
    return value;
  }

  Multivector atom() {
    if (take('(')) {
      Multivector value = sum();
      if (!take(')')) expected("')'");
      return value;
    }
    const std::string_view name = take_name();
    if (name.empty()) return element(take_number());
    if (!take('(')) return constant_named(name, setting_);
    std::vector<Multivector> arguments;
    do {
      arguments.push_back(sum());
    } while (take(','));
    if (!take(')')) expected("',' or ')'");
    return call_function(name, arguments, setting_);
  }

  std::string_view advance(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return taken;
  }

  bool take(char symbol) { return rest_.starts_with(symbol) && !advance(1).empty(); }

  std::string_view take_name() {
    size_t length = 0;
    while (length < rest_.size() && (length == 0 ? isalpha : isalnum)(static_cast<unsigned char>(rest_[length])) != 0)
      ++length;
    return advance(length);
  }

  double take_number() {
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc{}) expected("a number, a name or '('");
    advance(end - rest_.data());
    return number;
  }

  [[noreturn]] void expected(const char* what) const {
    throw usage_error("expected {} at {}", what, rest_.empty() ? "the end" : fmt::format("'{}'", rest_.substr(0, 20)));
  }

  std::string_view rest_;
  const Setting& setting_;
  int depth_ = 0;
};

}  // namespace

Multivector evaluate(std::string_view expression, const Setting& setting) {
  return Parser(expression, setting).whole();
}

}  // namespace hubble::ga::conformal
