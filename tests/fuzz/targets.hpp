// Feeds arbitrary bytes to each parser, the way that a user's files reach it.
#pragma once

#include <string>
#include <string_view>

namespace hubble::fuzz {

// Saves the input in `folder` under the names that the target's parser looks for, opens it, and reads every quantity.
// The targets "commands" and "expression" need no file: see commands.hpp and expressions.hpp.
// Bad input may be refused. An internal error, or any exception that is not an Error, is thrown on.
// Returns whether the input was read.
bool exercise(std::string_view target, std::string_view input, const std::string& folder);

}  // namespace hubble::fuzz
