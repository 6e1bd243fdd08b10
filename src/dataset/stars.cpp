#include "dataset/stars.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "expression/formula.hpp"

namespace hubble {

// The name of an expression ends with its formula, and nothing but a luminosity is looked up in a table.
bool is_of_stars(std::string_view quantity) { return expression::has_lookup(quantity); }

bool is_initial_mass(std::string_view name) { return std::ranges::count(words(initial_masses), name) > 0; }

}  // namespace hubble
