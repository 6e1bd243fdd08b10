// From typed text to a formula with its unit.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expression/term.hpp"
#include "io/units.hpp"

namespace hubble::expression {

// The names that an expression may use, and the units in which their values are stored.
struct Scope {
  std::vector<std::string> stored_names;  // See parse().
  // What a name stands for, or nothing if it is none of the scope's.
  std::function<std::optional<Term>(const std::string& name)> find;
  // What to make of a name that is no constant either. It may throw a usage error.
  std::function<Term(const std::string& name)> unknown;
  Units units;
  UnitSystem system = UnitSystem::file;  // It tells whether a typed kpc is comoving.
};

// A mistake is a usage error that gives its place in the text.
Term meaning_of(std::string_view text, const Scope& scope);

// The constants, functions and operators that are words.
std::vector<std::string> reserved_names();

}  // namespace hubble::expression
