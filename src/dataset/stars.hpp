// Which particles shine, and which quantities are theirs alone.
#pragma once

#include <string_view>

#include "core/family.hpp"

namespace hubble {

// Black holes and wind may have ages, but give no light. Dark particles may be the stars of a text table.
constexpr bool can_shine(Family family) { return family == Family::star || family == Family::dark; }

// Whether a quantity, as dataset/quantities.hpp names it, is made from a luminosity.
bool is_of_stars(std::string_view quantity);

// In a file that has stars, the table of a luminosity ends with this tag. The dark matter then stays dark, even where
// definitions give every particle an age and metals.
inline constexpr std::string_view stars_alone_tag = "stars alone;";
bool lacks_light_for(Family family, std::string_view quantity);  // It is made from a luminosity that they do not have.

// What codes call a star's mass at birth: Hubble's own name, then those of Gasoline, AREPO, SWIFT, EAGLE and Gadget-3.
inline constexpr std::string_view initial_masses =
    "initial_mass massform GFM_InitialMass InitialMasses InitialMass iM IniM";
bool is_a_mass(
    std::string_view name);  // The present one, or one of those. Whatever thins or fades particles scales it.

}  // namespace hubble
