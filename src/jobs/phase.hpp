// What a phase diagram needs from the ranks, besides its frame.
#pragma once

#include "jobs/master.hpp"
#include "session/phase.hpp"

namespace hubble {

// These take settled settings that have a phase.
// Widens the spread to hold the shown particles, unless the axes do not depend on them.
void survey_phase(const Master& master, const Settings& settings, PhaseSpread& spread);

// Makes the settings resolve to their diagram, if they have one, by choosing its axes. Chosen axes are kept.
void turn_to_diagram(const Master& master, Settings& settings);

// The same settings with no diagram.
Settings picture_of(Settings settings);

}  // namespace hubble
