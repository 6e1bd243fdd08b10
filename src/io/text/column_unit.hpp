// The unit in a column's heading.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/named_unit.hpp"

namespace hubble::io::text {

// A product of lengths, masses, times and little h, or else nothing. Other symbols, such as K and G, often stand for
// something else in a heading.
std::optional<NamedUnit> find_column_unit(std::string_view text);

// For formats that follow a standard, in which mpc is a milliparsec. Elsewhere it is most often a carelessly typed Mpc.
std::string with_standard_prefixes(std::string_view unit);

}  // namespace hubble::io::text
