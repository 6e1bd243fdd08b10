// The meaning of an expression, or of a part of one: its formula and its unit.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expression/operation.hpp"
#include "io/units.hpp"

namespace hubble::expression {

struct Term {
  enum class Form {
    bare,       // A number without a unit, which takes that of a single quantity beside it.
    single,     // One quantity, perhaps with a minus or abs().
    compound,   // Anything else that has a value.
    condition,  // A comparison, or several.
  };

  // One of the conditions that must all hold, as a quantity's comparison with a limit.
  struct Limit {
    Operation comparison = Operation::greater;
    double value = 0;
    std::string digits;  // The limit as it was typed, if that was a bare number.
  };

  std::string formula;
  Dimension dimension;  // Of the formula's results.
  Form form = Form::compound;
  std::optional<double> constant;
  std::string label;  // For people.
  // Set where it is nothing but a stored quantity or the like, which can be had by this name without the formula.
  std::string name;
  std::string unknown;  // A quantity in it whose unit the file does not give, for warnings.

  bool is_signed = false;     // Zero is the natural middle of its colours.
  bool follows_view = false;  // Its formula holds the view's centre.
  bool is_of_gas = false;     // It has no meaning for other particles.
  bool hides_unit = false;    // It is single only by a definition, which does not show what a bare number would mean.

  // A condition holds where each of its clauses meets its limit: 1e3<T<1e5 has two, and "a<1 or b<1" is its own clause.
  std::vector<Term> clauses;
  Limit limit;
};

Term term_of_input(const std::string& name, const Dimension& dimension);
Term term_of_number(double value);
Term term_of_constant(double value, const Dimension& dimension);

// The same values in another unit of the same kind.
Term converted(Term term, const Dimension& to, const Units& units);

// The same where the term stands beside a single quantity in that unit, as in a sum.
Term in_unit_of(Term term, const Dimension& unit, const Units& units);

// The same in that unit if it is of that kind, where any factor of unknown unit counts as a plain number.
std::optional<Term> converted_if_alike(Term term, const Dimension& unit, const Units& units);

// A result whose lengths cancel against its velocities or times, as in r/speed, loses them, and so is never comoving.
Term without_idle_lengths(Term term, const Units& units);

// Carries the dimensions along, and converts operands where they must agree. A mistake is a usage error.
Term combine(Operation operation, std::vector<Term> operands, const Units& units);

}  // namespace hubble::expression
