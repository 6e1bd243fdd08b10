// The quantities and cuts that settings hold as they were typed, made ready for the ranks.
//
// r, height and the like are measured from the settings' centre, so choose_center() must have been called if their
// values are to be used. Their units and sources do not depend on it.
#pragma once

#include <string_view>
#include <vector>

#include "dataset/vocabulary.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

Vocabulary vocabulary_of(const Settings& settings, const Facts& facts);  // Both must outlive it.

// Any name or expression. An empty text gives an empty result.
ResolvedQuantity resolve_quantity(std::string_view text, const Settings& settings, const Facts& facts);

std::vector<Cut> cuts_of(const std::string& text, const Settings& settings, const Facts& facts);  // Of one `where`.

// The families on show, with the cuts, the mask and marks that are alone.
Selection selection_of(const Settings& settings, const Facts& facts, Cuts which = Cuts::all);

inline constexpr size_t most_typed_cuts = Selection::most_cuts - 2;  // The mask and the marks are cuts too.

// The members that hold one quantity each. Clearing one switches it off.
std::vector<std::string*> typed_quantities(Settings& settings);

// Clears those of them, and the cuts, that the families on show do not have, and says so.
void drop_what_is_lacking(const Facts& facts, Settings& settings);

}  // namespace hubble
