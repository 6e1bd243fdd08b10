// The built-in quantities of starlight: the stars' luminosities L_U to L_K, and dust_area, which is the cross-section
// in V of the dust in a gas particle. They are made from what a file stores, or from definitions of what it lacks.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expression/meaning.hpp"
#include "io/snapshot.hpp"

namespace hubble {

class Population;

inline constexpr const char* dust_area_name = "dust_area";
std::string luminosity_name(std::string_view band);  // "L_V".

namespace dimensions {
inline const Dimension area{.length = 2};
inline const Dimension luminosity{.fixed_unit = "solLum"};
}  // namespace dimensions

std::optional<Dimension> unit_of_starlight(std::string_view name);  // Nothing if the name is none of these.

// The scope finds the ages, metals and so on. It is a usage error, which says what to supply, if the file has such
// particles but not what the quantity takes.
expression::Term starlight_quantity(const std::string& name, const SnapshotInfo& info, const expression::Scope& scope,
                                    const Population& population);

// Those that can be worked out from what some of the parts store.
std::vector<std::string> starlight_names(const SnapshotInfo& info, std::span<const Part* const> parts);

}  // namespace hubble
