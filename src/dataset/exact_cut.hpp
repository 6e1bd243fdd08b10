// Cuts on stored quantities are as exact as the file, although columns keep only 24 bits.
//
// Rounding keeps the order of numbers, so a column settles every particle but the *ties*: those whose rounded value
// equals the rounded limit. Only these are read again, in full. Where the file itself stores floats, the limit is
// rounded as they were, so that "metals>=0.02" takes the particles that the file gives 0.02.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "dataset/group.hpp"
#include "dataset/selection.hpp"
#include "io/snapshot.hpp"

namespace hubble {

// What a typed whole number exceeds its nearest double by. It is 0 up to 2^53, and for any other text.
int excess_of(std::string_view number);
std::string limit_text(const Cut& cut);  // It reads back to the same value and excess.

// The least number that is rounded as this one is. No tie lies below it, so `>=` and `<` with such a limit are settled
// without a look at the particles or the file.
double least_of_ties(double limit);

// Whether the cut tests the group's column just as the file stores it, and its ties are yet to be settled.
bool is_unsettled(const Snapshot& snapshot, const Group& group, const Cut& cut, const Observer& observer);

// Not collective. The verdict is a constant if all the ties share it: 1 if they pass, 0 if they fail, and NaN if the
// rounded limit decides. Otherwise it is a column, with 1 for each particle that passes and 0 for the others.
Field find_verdict(const Snapshot& snapshot, const Group& group, const Cut& cut);

// Keeps a verdict on the group, until the cut's quantity is set again. Those of cuts that are not `in_use` go.
void keep_verdict(Group& group, const Cut& cut, Field verdict, std::span<const Cut> in_use);
std::optional<Field> kept_verdict(const Group& group, const Cut& cut, const Observer& observer);

}  // namespace hubble
