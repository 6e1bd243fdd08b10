#pragma once

#include <span>

#include "commands/option.hpp"

namespace hubble {

// Flags take effect in the table's order, so face-on and edge-on undo some of the others wherever those stand.
void warn_of_undone_flags(std::span<const Step> ordered);

}  // namespace hubble
