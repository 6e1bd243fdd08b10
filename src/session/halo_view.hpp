// The view of a halo: its centre, its rest frame, and lengths in its r200.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

struct Halo;

// Whether the settings ask for a catalogue, or the file stores one.
bool has_halos(const Settings& settings, const Facts& facts);
void check_has_halos(const Settings& settings, const Facts& facts);  // Otherwise a usage error says how to get one.

// What the ranks must search for in this snapshot. It is nothing if they need not, as in an atlas that has the result.
std::optional<HaloSearch> halo_search_in(const Snapshot& snapshot, const Settings& settings);
std::vector<std::string> recipe_of(const HaloSearch& search);          // As an atlas records it.
bool uses_stored_halos(const Settings& settings, const Facts& facts);  // Whether the catalogue is an atlas's own.

// Whether a quantity, as it is served, is made from haloes that take a search. The sample then lacks it.
bool reads_found_halos(const std::string& quantity, const Facts& facts);

// Throws a usage error that says which numbers there are, if the catalogue has no such halo.
const Halo& halo_numbered(const HaloCatalog& catalog, int64_t number, bool is_subhalo = false);

// Takes the halo's centre, velocity and r200. The halo is one of the output that the settings show.
void center_on_halo(Settings& settings, const Halo& halo, bool is_subhalo = false);

// Whether a halo was chosen, and its number is one of the haloes of the output on show.
inline bool is_at_listed_halo(const Settings& settings) {
  const std::optional<ChosenHalo>& halo = settings.camera.halo;
  return halo && !halo->is_subhalo && std::floor(halo->position) == std::floor(settings.position);
}

// Sets the unit r200, or takes it away. The lengths that were given in it follow.
void set_r200(Settings& settings, std::optional<double> r200);

// The length that `r200` stands for. If there is none, a usage error says what to supply.
double r200_of(const Settings& settings);

// Whether a film of haloes is to give r200 its values, and has yet to begin.
bool awaits_halos(const Settings& settings);

// Throws that error if a length was given in r200 and still has no value.
void check_halo_lengths(const Settings& settings);

}  // namespace hubble
