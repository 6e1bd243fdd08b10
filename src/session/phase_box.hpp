// Selecting particles by a box on a phase diagram.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "session/source.hpp"

namespace hubble {

using PhaseBox = std::array<Range, 2>;  // In the units shown, with the horizontal axis first.

// The *box* is those cuts that do nothing but limit the diagram's two quantities. This takes them out of the settings,
// and returns what they let through, with infinite ends where they set none.
std::optional<PhaseBox> take_box(Settings& settings, const Facts& facts);

using TypedBox = std::array<std::string, 4>;  // X0, X1, Y0 and Y1, as in PhaseChoice::limits.

// Puts one cut in their place, or none if all the ends are open. A compound expression gets a definition, which makes
// the cut a plain range. The cut keeps its meaning through a series: 5 physical kpc stay 5 physical kpc.
void set_box(Settings& settings, Source& source, const TypedBox& box);

// What to say of a box that holds nothing.
std::string empty_box_text(const Settings& settings, const Facts& facts);

}  // namespace hubble
