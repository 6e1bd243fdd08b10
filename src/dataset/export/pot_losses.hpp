// What a snapshot has that TIPSY's records have no place for.
#pragma once

#include <string>

#include "io/snapshot.hpp"

namespace hubble {

// Tells which quantities, and which units of quantities, the .pot at `path` has not kept.
void report_pot_losses(const SnapshotInfo& source, const std::string& path);

}  // namespace hubble
