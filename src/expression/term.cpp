#include "expression/term.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "expression/formula.hpp"
#include "io/named_unit.hpp"

namespace hubble::expression {
namespace {

using enum Term::Form;

// Ratios of lengths, masses, velocities and times can be told even if the file's units are unknown.
double factor_between(const Dimension& from, const Dimension& to, Units units) {
  const Dimension ratio = from / to;
  if (ratio.fixed_unit.empty() && !can_convert(units, ratio, UnitSystem::physical))
    units.length_kpc = units.mass_msun = units.velocity_kms = 1;
  const auto factor = static_cast<double>(physical_size(ratio, units));
  if (!std::isnormal(factor)) throw usage_error("its unit is too large or too small to be converted");
  return std::abs(factor - 1) < 1e-15 ? 1 : factor;
}

// The formula and what follows from the operands, with no regard to units.
Term joined(Operation operation, std::span<const Term> operands, const Dimension& dimension) {
  Term result{.dimension = dimension};
  for (const Term& operand : operands) {
    result.formula += operand.formula + '\n';
    result.follows_view |= operand.follows_view;
    result.is_of_gas |= operand.is_of_gas;
    if (result.unknown.empty() && !kind_of(dimension)) result.unknown = operand.unknown;
  }
  result.formula += formula_of(operation, {});
  if (std::ranges::any_of(operands, [](const Term& operand) { return !operand.constant; })) return result;

  const double value = Program(result.formula).constant();
  const bool scales =
      operation == Operation::multiply || operation == Operation::divide || operation == Operation::power;
  const bool vanishes = scales && !std::isnormal(value) &&
                        std::ranges::none_of(operands, [](const Term& operand) { return operand.constant == 0.0; });
  if (!std::isfinite(value) || vanishes) throw usage_error("this gives no number that double precision can hold");
  const bool is_bare = std::ranges::all_of(operands, [](const Term& operand) { return operand.form == bare; });
  return is_bare ? term_of_number(value) : term_of_constant(value, dimension);
}

// A dimension without its factors of unknown unit. It is a plain number if nothing else is left that Hubble can read.
Dimension known_part(Dimension d) {
  std::vector<io::UnitPower> powers = io::powers_in(d.fixed_unit);
  std::erase_if(powers, [](const io::UnitPower& power) { return power.symbol == "?"; });
  d.fixed_unit = io::spell_for_fits(powers);
  return kind_of(d) ? d : dimensions::number;
}

UnitKind known_kind(const Dimension& d) { return kind_of(known_part(d)).value_or(UnitKind{}); }

// What puts the known part of a dimension into the file's units.
double factor_to_file(const Dimension& d, const Units& units) {
  return factor_between(known_part(d), file_dimension(known_kind(d)), units);
}

Term times(double factor, Term term, const Dimension& dimension) {
  if (factor != 1)
    return joined(Operation::multiply, std::array{std::move(term), term_of_constant(factor, {})}, dimension);
  term.dimension = dimension;
  return term;
}

// Nothing is guessed if the two fit with the quantity of unknown unit as a plain number.
void warn_of_guess(const Term& unknown, const Dimension& beside) {
  if (unknown.unknown.empty() || known_kind(unknown.dimension) == known_kind(beside)) return;
  warn(
      "the file gives no unit for {}, so it is guessed to be in the file's units of length, mass and velocity; "
      "with a bare number you can use its values as they are stored",
      unknown.unknown);
}

// A quantity of unknown dimension is taken to be in the file's units, so all that meets it is put into those.
void put_in_file_units(Term& unknown, Term& constant, const Units& units) {
  constant = converted(constant, file_dimension(known_kind(constant.dimension)), units);
  if (const UnitKind kind = known_kind(unknown.dimension); kind != UnitKind{})
    unknown = times(factor_to_file(unknown.dimension, units), unknown, file_dimension(kind) * Dimension{});
}

// Gives each kind of unit one symbol, so that n_H*h is in cm^-2 and r/10kpc is a plain number.
Term simplified(Term term, const Units& units) {
  const Dimension& d = term.dimension;
  const std::optional<UnitKind> kind = kind_of(d);
  if (!kind || term.form == bare) return term;
  if (*kind == UnitKind{}) return converted(std::move(term), dimensions::number, units);

  Dimension simple{d.length, d.mass, d.velocity, d.time};
  std::vector<io::UnitPower> powers;
  bool changes = false;
  const auto gather = [&](const UnitKind& of_symbol, double& exponent) {
    const auto same =
        std::ranges::find(powers, of_symbol, [](const io::UnitPower& p) { return parse_unit(p.symbol).kind; });
    if (exponent == 0 || same == powers.end()) return;
    same->exponent += std::exchange(exponent, 0);
    changes = true;
  };
  for (io::UnitPower power : parse_unit(d.fixed_unit).powers) {
    gather(parse_unit(power.symbol).kind, power.exponent);
    if (power.exponent != 0) powers.push_back(power);
  }
  gather({.length = 1}, simple.length);
  gather({.mass = 1}, simple.mass);
  gather({.time = 1}, simple.time);
  simple.fixed_unit = io::spell_for_fits(powers);
  return changes ? converted(std::move(term), simple, units) : term;
}

bool shows_unit(const Term& term) { return term.form == single && !term.hides_unit; }

[[noreturn]] void refuse_bare(const Term& number, const Term& other, const UnitKind& kind) {
  throw usage_error("{:g} has no unit, but stands beside {} that {}; type its unit, as in {:g}{}",
                    number.constant.value_or(0), describe(kind),
                    other.hides_unit ? "is defined from quantities of other units" : "is not a single quantity",
                    number.constant.value_or(0), example_of(kind));
}

// Brings two operands into one unit, and returns it. That is a quantity's rather than a constant's.
Dimension agree(Term& a, Term& b, std::string_view verb, const Units& units) {
  const std::optional<UnitKind> of_a = kind_of(a.dimension), of_b = kind_of(b.dimension);
  if (a.form == bare || b.form == bare) {
    const Term &number = a.form == bare ? a : b, &other = a.form == bare ? b : a;
    const UnitKind kind = kind_of(other.dimension).value_or(UnitKind{});
    if (!shows_unit(other) && kind != UnitKind{} && number.constant != 0.0) refuse_bare(number, other, kind);
    return other.dimension;
  }
  if (!of_a && !of_b) return a.dimension == b.dimension ? a.dimension : Dimension{};
  if (!of_a || !of_b) {
    Term &unknown = of_a ? b : a, &known = of_a ? a : b;
    warn_of_guess(unknown, known.dimension);
    if (known.constant) {
      put_in_file_units(unknown, known, units);
    } else if (const std::optional<Term> alike = converted_if_alike(unknown, known.dimension, units)) {
      unknown = *alike;
    }
    return known.dimension;
  }
  if (*of_a != *of_b) throw usage_error("cannot {} {} and {}", verb, describe(*of_a), describe(*of_b));
  const bool takes_second = a.constant && !b.constant;
  Dimension common = takes_second ? b.dimension : a.dimension;
  Term& other = takes_second ? a : b;
  other = converted(other, common, units);
  return common;
}

void require_number(Term& term, std::string_view role, const Units& units) {
  const std::optional<UnitKind> kind = kind_of(term.dimension);
  if (!kind || term.form == bare || term.form == condition) return;
  if (*kind != UnitKind{}) {
    throw usage_error("{} must be a plain number, not {}; divide it by a unit, as in /1{}", role, describe(*kind),
                      example_of(*kind));
  }
  term = converted(term, dimensions::number, units);
}

void require_condition(const Term& term) {
  if (const UnitKind kind = kind_of(term.dimension).value_or(UnitKind{}); kind != UnitKind{})
    throw usage_error("this needs a condition, such as temperature<3e4, and not {}", describe(kind));
}

Term as_condition(Term term) {
  term.form = condition;
  Term clause = term;
  clause.limit = {Operation::greater, 0.5};
  term.clauses = {std::move(clause)};
  return term;
}

Operation mirrored(Operation comparison) {
  switch (comparison) {
    case Operation::less: return Operation::greater;
    case Operation::less_equal: return Operation::greater_equal;
    case Operation::greater: return Operation::less;
    case Operation::greater_equal: return Operation::less_equal;
    default: return comparison;
  }
}

Term compare(Operation comparison, Term a, Term b, const Units& units) {
  if (a.constant && !b.constant) return compare(mirrored(comparison), std::move(b), std::move(a), units);
  agree(a, b, "compare", units);
  if (a.form != single || !b.constant) return as_condition(joined(comparison, std::array{a, b}, dimensions::number));
  a.limit = {comparison, *b.constant, b.form == bare ? b.label : ""};
  Term result = as_condition(joined(comparison, std::array{a, b}, dimensions::number));
  result.clauses = {std::move(a)};
  return result;
}

Term raise(Term base, Term exponent, const Units& units) {
  require_number(exponent, "an exponent", units);
  Dimension dimension = kind_of(base.dimension) ? dimensions::number : Dimension{};
  if (!exponent.constant) {
    require_number(base, "what is raised to a varying power", units);
  } else if (kind_of(base.dimension).value_or(UnitKind{1}) != UnitKind{}) {
    dimension = pow(base.dimension, *exponent.constant);
    if (base.dimension.is_known() && (std::abs(*exponent.constant) > 100 || !kind_of(dimension)))
      throw usage_error("the power {:g} is too large for a value that has a unit", *exponent.constant);
  } else {
    require_number(base, "the base", units);
  }
  return simplified(joined(Operation::power, std::array{base, exponent}, dimension), units);
}

// A constant such as m_p is one more factor of a product that has a known part. Any other with a dimension is there to
// give the result a unit, as in B/1uG, so that result is final: `units` must not convert the constant alone.
bool settles_unit(const Term& constant, const Term& other) {
  if (!constant.constant || known_kind(constant.dimension) == UnitKind{} || kind_of(other.dimension)) return false;
  return !constant.dimension.has_powers() || known_kind(other.dimension) == UnitKind{};
}

Term scale(Operation operation, Term a, Term b, const Units& units) {
  const bool is_settled = settles_unit(a, b) || settles_unit(b, a);
  if (is_settled) {
    Term &constant = a.constant ? a : b, &unknown = a.constant ? b : a;
    warn_of_guess(unknown, pow(constant.dimension, operation == Operation::divide ? 1 : -1));
    put_in_file_units(unknown, constant, units);
  }
  const Dimension other = operation == Operation::multiply ? b.dimension : pow(b.dimension, -1);
  const Dimension dimension = b.form == bare ? a.dimension : a.form == bare ? other : a.dimension * other;
  Term result = simplified(joined(operation, std::array{a, b}, is_settled ? Dimension{} : dimension), units);
  result.is_signed = (a.is_signed && b.constant) || (b.is_signed && a.constant);
  return result;
}

}  // namespace

Term term_of_input(const std::string& name, const Dimension& dimension) {
  return {.formula = formula_of_input(name),
          .dimension = dimension,
          .form = single,
          .label = name,
          .name = name,
          .unknown = kind_of(dimension) ? "" : name};
}

Term term_of_number(double value) {
  return {.formula = formula_of_number(value), .dimension = dimensions::number, .form = bare, .constant = value};
}

Term term_of_constant(double value, const Dimension& dimension) {
  return {.formula = formula_of_number(value), .dimension = dimension, .constant = value};
}

Term converted(Term term, const Dimension& to, const Units& units) {
  const double factor = term.dimension == to ? 1 : factor_between(term.dimension, to, units);
  return times(factor, std::move(term), to);
}

std::optional<Term> converted_if_alike(Term term, const Dimension& unit, const Units& units) {
  if (kind_of(unit) != known_kind(term.dimension)) return std::nullopt;
  term.dimension = known_part(term.dimension);
  term.unknown.clear();
  return converted(std::move(term), unit, units);
}

Term without_idle_lengths(Term term, const Units& units) {
  const Dimension& d = term.dimension;
  const auto cancels = [&](double power) { return power != 0 && d.length == -power; };
  if (!term.name.empty() || !kind_of(d) || (!cancels(d.velocity) && !cancels(d.time))) return term;
  const Dimension plain{0, d.mass, d.velocity + d.length, d.time + d.length, d.fixed_unit};
  Term result = converted(term, plain, units);
  result.label = term.label;
  result.is_signed = term.is_signed;
  return result;
}

Term in_unit_of(Term term, const Dimension& unit, const Units& units) {
  Term other = term_of_input("the quantity", unit);
  agree(other, term, "compare", units);
  const bool is_in_file_units = other.dimension != unit && term.constant;  // The others stay in theirs, however.
  return times(is_in_file_units ? 1 / factor_to_file(unit, units) : 1, std::move(term), unit);
}

Term combine(Operation operation, std::vector<Term> operands, const Units& units) {
  using enum Operation;
  Term &a = operands.front(), &b = operands.back();
  if (is_comparison(operation)) return compare(operation, a, b, units);
  switch (operation) {
    case add: return joined(operation, operands, agree(a, b, "add", units));
    case subtract: return joined(operation, operands, agree(a, b, "subtract", units));
    case min:
    case max:
    case wrap: return joined(operation, operands, agree(a, b, "compare", units));
    case multiply:
    case divide: return scale(operation, a, b, units);
    case power: return raise(a, b, units);
    case sqrt: return raise(a, term_of_number(0.5), units);
    case choose:
      require_condition(a);
      return joined(operation, operands, agree(operands[1], b, "choose between", units));
    case negate:
    case abs: {
      Term result = joined(operation, operands, a.dimension);
      if (a.form == single) {
        result.form = single;
        result.hides_unit = a.hides_unit;
        result.label = operation == abs ? "abs(" + a.label + ")" : "-" + a.label;
      }
      if (a.form == bare && operation == negate && !a.label.empty() && a.label[0] != '-') result.label = "-" + a.label;
      result.is_signed = a.is_signed && operation == negate;
      return result;
    }
    case exp:
    case ln:
    case log10:
      if (operation == exp || !shows_unit(a) || kind_of(a.dimension) == UnitKind{})
        require_number(a, fmt::format("what {} takes", info_of(operation).name), units);
      return joined(operation, operands, dimensions::number);
    default: break;
  }
  std::ranges::for_each(operands, require_condition);
  Term result = as_condition(joined(operation, operands, dimensions::number));
  if (operation == both && a.form == condition && b.form == condition) {
    result.clauses = std::move(a.clauses);
    std::ranges::move(b.clauses, std::back_inserter(result.clauses));
  }
  return result;
}

}  // namespace hubble::expression
