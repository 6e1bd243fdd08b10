#include "expression/meaning.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "expression/syntax.hpp"
#include "io/constants.hpp"
#include "io/named_unit.hpp"

namespace hubble::expression {
namespace {

struct Constant {
  std::string_view name;
  double value;
  std::string_view unit;
};

constexpr std::array<Constant, 4> constants{{{"G", io::gravity, "kpc km2 s-2 solMass-1"},
                                             {"k_B", io::boltzmann, "g cm2 s-2 K-1"},
                                             {"m_p", io::grams_per_proton, "g"},
                                             {"pi", std::numbers::pi, ""}}};

Term term_with_unit(double value, const NamedUnit& unit, const Units& units, UnitSystem system) {
  Dimension dimension = fixed_dimension(unit, units, system);
  value *= std::exchange(dimension.scale, 1);
  return term_of_constant(value, dimension);
}

// Constants are put into the file's units where those are known, so that sqrt(G*mass/r) is a velocity like the file's.
Term term_of(const Constant& constant, const Units& units) {
  if (constant.unit.empty()) return term_of_number(constant.value);
  const NamedUnit unit = parse_unit(constant.unit);
  const Term fixed = term_with_unit(constant.value, unit, units, UnitSystem::physical);
  const double velocity = -unit.kind.time;
  const Dimension in_file{.length = unit.kind.length - velocity,
                          .mass = unit.kind.mass,
                          .velocity = velocity,
                          .fixed_unit = io::spell_for_fits({{"K", unit.kind.temperature}})};
  return can_convert(units, in_file, UnitSystem::physical) ? converted(fixed, in_file, units) : fixed;
}

Term term_of_name(const Step& step, const Scope& scope) {
  if (std::optional<Term> found = scope.find(step.text)) return std::move(*found);
  const auto* constant = std::ranges::find(constants, step.text, &Constant::name);
  return constant != constants.end() ? term_of(*constant, scope.units) : scope.unknown(step.text);
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const OperationInfo& info : operations) {
    if (info.is_function) names.emplace_back(info.name);
  }
  return names;
}

Operation operation_of(const Step& step) {
  if (step.text == "-" && step.operands == 1) return Operation::negate;
  const std::optional<Operation> named = operation_named(step.text);
  if (!named || (step.kind == Step::Kind::call && !info_of(*named).is_function)) {
    if (step.text == "log") throw usage_error("'log' could mean two things; write log10 or ln");
    const std::string nearest = nearest_name(step.text, function_names());
    throw usage_error("there is no function '{}'; {}", step.text,
                      nearest.empty() ? "there are " + join(function_names()) : "did you mean '" + nearest + "'?");
  }
  const Operation operation = *named;
  const size_t wanted = info_of(operation).operands;
  const bool takes_more = operation == Operation::min || operation == Operation::max;
  if (step.operands == wanted || (takes_more && step.operands > wanted)) return operation;
  throw usage_error("{} takes {} argument{}, and not {}", step.text, wanted,
                    takes_more   ? "s or more"
                    : wanted > 1 ? "s"
                                 : "",
                    step.operands);
}

// Someone who asks for physical units would take the logarithm to be of those.
void warn_of_logarithm(Operation operation, const Term& of, const Scope& scope) {
  const std::optional<UnitKind> kind = kind_of(of.dimension);
  if ((operation != Operation::ln && operation != Operation::log10) || of.form != Term::Form::single || !kind) return;
  if (of.hides_unit || *kind == UnitKind{} || !can_convert(scope.units, of.dimension, scope.system)) return;
  if (conversion(scope.units, of.dimension, scope.system).factor == 1) return;
  warn("{0}() takes its argument in the file's units; to choose the unit, divide by it, as in {0}({1}/1{2})",
       info_of(operation).name, of.name.empty() ? "..." : of.name, example_of(*kind));
}

Term term_of(const Step& step, std::vector<Term> operands, const Scope& scope) {
  if (step.kind == Step::Kind::number) {
    if (!step.unit.empty()) return term_with_unit(step.value, parse_unit(step.unit), scope.units, scope.system);
    Term number = term_of_number(step.value);
    number.label = step.text;
    return number;
  }
  if (step.operands == 0) return term_of_name(step, scope);
  if (step.text == "+" && step.operands == 1) return operands[0];
  const Operation operation = operation_of(step);
  warn_of_logarithm(operation, operands[0], scope);
  while (operands.size() > info_of(operation).operands) {
    operands[1] = combine(operation, {operands[0], operands[1]}, scope.units);
    operands.erase(operands.begin());
  }
  return combine(operation, std::move(operands), scope.units);
}

}  // namespace

Term meaning_of(std::string_view text, const Scope& scope) {
  text = trim(text);
  const std::vector<Step> steps = parse(text, Dialect::quantities, scope.stored_names);
  std::vector<Term> stack;
  for (const Step& step : steps) {
    const auto first = stack.end() - static_cast<std::ptrdiff_t>(step.operands);
    std::vector<Term> operands(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
    stack.erase(first, stack.end());
    try {
      stack.push_back(term_of(step, std::move(operands), scope));
      if (static_cast<size_t>(std::ranges::count(stack.back().formula, '\n')) >= most_steps)
        throw usage_error("with its definitions written out, it has more than {} steps", most_steps);
    } catch (const Error& error) {
      if (error.fault() != Fault::usage || steps.size() == 1) throw;
      throw mistake(text, step.position, error.what());
    }
  }
  Term result = std::move(stack.back());
  if (steps.size() > 1 || result.constant) result.label = text;
  for (Term& clause : result.clauses) {
    if (clause.label.empty()) clause.label = text;
  }
  return result;
}

std::vector<std::string> reserved_names() {
  std::vector<std::string> names = function_names();
  for (const Constant& constant : constants) names.emplace_back(constant.name);
  names.insert(names.end(), {"and", "or", "not"});
  return names;
}

}  // namespace hubble::expression
