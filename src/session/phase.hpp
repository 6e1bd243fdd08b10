// A phase diagram is a map in which two quantities take the place of x and y.
//
// Settings that name the two still resolve to the ordinary picture, which is what the viewers draw. They resolve to the
// diagram once its axes are chosen, which may take a look at the particles: see jobs/phase.hpp.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/extremes.hpp"
#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

using PhaseSpread = std::array<ValueBounds, 2>;  // In the units shown, with the horizontal axis first.

inline bool has_phase(const Settings& settings) {
  return !settings.phase.quantities[0].empty() && !settings.phase.quantities[1].empty();
}

double tidy_limit(double value);  // Takes away the digits that arithmetic has left behind.

// One end of a range of a quantity. A bare number is in the units shown, which are those on the diagram's axes.
struct PhaseLimit {
  double value = 0;  // In the units shown.
  bool is_bare = true;
};
// An empty text is an open end, and gives nothing.
std::optional<PhaseLimit> read_limit(const std::string& text, const Dimension& dimension, const Settings& settings,
                                     const Facts& facts);

// The size of each axis' unit, in one that holds through a series. It changes only in the file's units of a
// cosmological run, where a stored velocity, for one, means more km/s at each output.
std::array<double, 2> sizes_of_units(const Settings& settings, const Facts& facts);

// Throws a usage error if the header shows that the diagram cannot be drawn.
void check_phase(const Settings& settings, const Facts& facts);

// Whether the axes depend on the particles, because a limit is left open.
bool has_open_axes(const PhaseChoice& phase);

// What is left open gets round limits that hold all of the spread, and is logarithmic if all on it is positive.
std::array<Stretch, 2> choose_axes(const Settings& settings, const Facts& facts, const PhaseSpread& spread);

void hold_axes(PhaseChoice& phase);  // Makes the chosen axes, if any, those that are asked for.

// These two are for settings whose axes are chosen.
std::array<std::string, 2> places_of(const Settings& settings, const Facts& facts);  // See Layer::places.
std::vector<DiagramAxis> diagram_axes_of(const Settings& settings, const Facts& facts);

}  // namespace hubble
