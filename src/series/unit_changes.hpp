// Outputs of one series that do not store their numbers in the same units.
#pragma once

#include <span>
#include <string>

#include "io/snapshot.hpp"

namespace hubble::series {

// "A and B store lengths in different units", or nothing if they agree as far as their units are known.
std::string unit_change(const SnapshotInfo& first, const SnapshotInfo& second);

// Throws a usage error if the two differ so, or in the unit that one of these quantities has of its own.
void require_same_units(const SnapshotInfo& first, const SnapshotInfo& second, std::span<const std::string> quantities);

}  // namespace hubble::series
