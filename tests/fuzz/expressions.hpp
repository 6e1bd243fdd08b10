#pragma once

#include <string_view>

namespace hubble::fuzz {

// Reads the input as a unit, as a versor, and as a quantity and a cut, which it then evaluates. Lines before the last
// are the definitions d0, d1 and so on. Bad input may be refused; an internal error is thrown on. Returns whether it
// was a quantity.
bool exercise_expression(std::string_view input);

}  // namespace hubble::fuzz
