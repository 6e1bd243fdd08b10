#include "dataset/stars.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "expression/formula.hpp"

namespace hubble {

// The name of an expression ends with its formula, and nothing but a luminosity is looked up in a table.
bool is_of_stars(std::string_view quantity) { return expression::has_lookup(quantity); }

bool lacks_light_for(Family family, std::string_view quantity) {
  if (family == Family::star || !is_of_stars(quantity)) return false;
  return !can_shine(family) || quantity.find(stars_alone_tag) != std::string_view::npos;
}

bool is_a_mass(std::string_view name) { return name == "mass" || std::ranges::count(words(initial_masses), name) > 0; }

}  // namespace hubble
