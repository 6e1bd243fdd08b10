// Selecting particles by a box on a phase diagram.
#pragma once

#include <array>
#include <optional>

#include "session/source.hpp"

namespace hubble {

using PhaseBox = std::array<Range, 2>;  // In the units shown, with the horizontal axis first.

// The *box* is those cuts that do nothing but limit the diagram's two quantities. This takes them out of the settings,
// and returns what they let through, with infinite ends where they set none.
std::optional<PhaseBox> take_box(Settings& settings, const Facts& facts);

// Puts one cut in their place. A compound expression gets a definition, which makes the cut a plain range.
void set_box(Settings& settings, Source& source, const PhaseBox& box);

}  // namespace hubble
