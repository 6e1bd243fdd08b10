// What the summed modes add up in the mass's place, and what their maps are then called.
#pragma once

#include <string>

#include "dataset/vocabulary.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

// That of `sum` or `integrate`. Without either it serves nothing.
ResolvedQuantity amount_of(const Settings& settings, const Facts& facts);

// "surface density of SFR", where one of them is set. A column is divided by an area, and any other sum by a volume.
std::string name_of_sum(const Settings& settings, const Facts& facts, bool is_column);

// The same for a sum that is divided by nothing, as in a phase diagram: "mass" or "SFR".
std::string name_of_total(const Settings& settings, const Facts& facts);

// Warns of the options about sums and stacks that have no effect beside the others.
void warn_of_idle_options(const Settings& settings, Mode mode);

}  // namespace hubble
