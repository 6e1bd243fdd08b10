// What the user is told when a selection cannot be served in full.
#pragma once

#include <span>
#include <string>

#include "dataset/selection.hpp"
#include "io/snapshot.hpp"

namespace hubble {

void check_number_of_cuts(const Selection& selection);

// Particles that are left out, since they lack a quantity.
struct Lack {
  const Part* part = nullptr;
  Family family = Family::dark;
  std::string quantity;
};

// Notes each lack. If no particles are left, it is an error which lists the names that there are.
void report_left_out(const SnapshotInfo& info, std::span<const Lack> lacks, bool are_any_left, bool has_region);

}  // namespace hubble
