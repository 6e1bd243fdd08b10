#include "ga/conformal/expression.hpp"

#include <span>
#include <vector>

#include "core/error.hpp"
#include "expression/syntax.hpp"
#include "ga/conformal/functions.hpp"

namespace hubble::ga::conformal {
namespace {

using expression::Step;

Multivector value_of(const Step& step, std::span<const Multivector> operands, const Setting& setting) {
  if (step.kind == Step::Kind::number) return element(step.value);
  if (step.kind == Step::Kind::call) return call_function(step.text, operands, setting);
  if (step.kind != Step::Kind::sign) return constant_named(step.text, setting);
  const Multivector &a = operands.front(), &b = operands.back();
  switch (step.text[0]) {
    case '+': return operands.size() == 1 ? a : a + b;
    case '-': return operands.size() == 1 ? -1 * a : a - b;
    case '~': return reverse(a);
    case '*': return a * b;
    case '^': return outer(a, b);
    case '|': return inner(a, b);
    default: break;
  }
  if (const char* reason = why_no_versor(b)) throw usage_error("a divisor is no versor: {}", reason);
  return a * inverse(b);
}

}  // namespace

Multivector evaluate(std::string_view text, const Setting& setting) {
  std::vector<Multivector> stack;
  for (const Step& step : expression::parse(text, expression::Dialect::algebra)) {
    Multivector value = value_of(step, std::span(stack).last(step.operands), setting);
    stack.erase(stack.end() - static_cast<std::ptrdiff_t>(step.operands), stack.end());
    stack.push_back(std::move(value));
  }
  return stack.back();
}

}  // namespace hubble::ga::conformal
