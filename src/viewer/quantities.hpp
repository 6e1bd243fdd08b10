// What a snapshot's header says about the families and quantities that can be shown.
#pragma once

#include <string>
#include <vector>

#include "io/snapshot.hpp"
#include "viewer/settings.hpp"

namespace hubble {

// Those of the layers together, or else of `family`. It has no cuts.
Selection families_on_show(const Settings& settings);

// The parts that have particles and may hold some of a selection's.
std::vector<const Part*> parts_in(const SnapshotInfo& info, const Selection& selection);
std::vector<const Part*> parts_on_show(const SnapshotInfo& info, const Settings& settings);
uint64_t count_in(const SnapshotInfo& info, const Selection& selection);  // Before any cut.

// The families that the file has, by name.
std::vector<std::string> family_names(const SnapshotInfo& info);

// Stored and derived ones, the usual ones first.
std::vector<std::string> quantity_names(const std::vector<const Part*>& parts);
// The file's spelling of a name. One that no family has is a usage error.
std::string find_quantity(const SnapshotInfo& info, const std::string& name);
// Throws a usage error unless some of the selection's particles have the quantity.
void require_quantity(const SnapshotInfo& info, const Selection& selection, const std::string& name);

// Clears the quantity, the weight and the cuts that the families on show do not have, and says so.
void drop_what_is_lacking(const SnapshotInfo& info, Settings& settings);

Dimension dimension_of(const SnapshotInfo& info, const std::string& quantity);
bool is_signed(const std::string& quantity);
bool is_searched(const std::string& quantity);  // Whether a neighbour search gives it, where it is not stored.
std::string spoken_name(const std::string& quantity);

}  // namespace hubble
