// The quantities that Hubble knows by name, and what a snapshot's header says about the families and quantities that
// can be shown. A new derived quantity is one entry of the table in quantities.cpp: maps, cuts, streaming, the times
// between outputs and measurements all take it from there.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/selection.hpp"
#include "io/snapshot.hpp"

namespace hubble {

inline constexpr const char* marked_name = "marked";

// Where a quantity that is made of no others comes from.
enum class Supply {
  file,      // The snapshot alone, which may lack it.
  search,    // The snapshot, or else a neighbour search.
  everyone,  // Every particle has it: the mass, and the marks once they are applied.
};

// What of the observer changes a quantity's values.
enum class Relative { to_nothing, to_velocity, to_velocity_and_sight };

// An entry of the registry. A name with no entry is a plain column of the snapshot.
struct KnownQuantity {
  std::string name;
  std::string spoken;  // For legends. If it is empty, the name serves.
  // The stored, searched or marked quantities that it is made of. If there are none, it is such a quantity itself.
  std::vector<std::string> sources;
  Supply supply = Supply::file;
  std::optional<Dimension> dimension;  // Without one, it has that of its first source.
  bool is_signed = false;              // Zero is the natural middle of its colours.
  Relative relative = Relative::to_nothing;

  // A quantity with sources has one of these two, and gets the sources' fields in the order above.
  // A linear one is a sum of multiples of its sources, which kernels work out as they go, so it takes no memory.
  std::function<Field(std::span<const Field> sources, const Observer& observer)> linear;
  // Any other is a column, which is kept until a source or the observer changes. This fills in the values of the slots
  // from `first` on, and many threads call it at once.
  std::function<void(std::span<const Field> sources, const Observer& observer, size_t first, std::span<double> values)>
      column;
};

std::span<const KnownQuantity> known_quantities();
const KnownQuantity* find_known(std::string_view name);  // Null if the name has no entry.

// The quantities that must be on a group before this one can be had from it.
std::vector<std::string> sources_of(const std::string& quantity);

// Whether the quantity is a column that has to be computed, for this observer, before quantity_of() can give it.
bool is_due(const Group& group, const std::string& quantity, const Observer& observer);
// Computes such a column, and keeps it on the group. These are two steps so that the ranks can agree in between.
Field compute_column(const Group& group, const std::string& quantity, const Observer& observer);
void keep_column(Group& group, const std::string& quantity, const Observer& observer, Field column);

Field quantity_of(const Group& group, const std::string& quantity, const Observer& observer);

bool is_signed(const std::string& quantity);
bool is_searched(const std::string& quantity);   // Whether it takes a neighbour search, where the file lacks a source.
std::vector<std::string> searched_quantities();  // Those that a search itself gives.
std::string spoken_name(const std::string& quantity);
Dimension dimension_of(const SnapshotInfo& info, const std::string& quantity);

// The families that a part may hold.
std::vector<Family> families_in(const Part& part);

// The parts that have particles and may hold some of a selection's.
std::vector<const Part*> parts_in(const SnapshotInfo& info, const Selection& selection);
uint64_t count_in(const SnapshotInfo& info, const Selection& selection);  // Before any cut.

// The families that the file has, by name.
std::vector<std::string> family_names(const SnapshotInfo& info);

// Whether every part that a selection takes stores a quantity.
bool all_have(const SnapshotInfo& info, const Selection& selection, const std::string& quantity);

// Whether the part stores the quantity, or it can be worked out for the part's particles.
bool serves(const Part& part, const std::string& name);

// The stored and derived quantities that some of the parts serve, in the order of a menu: the usual ones first.
std::vector<std::string> quantity_names(const std::vector<const Part*>& parts);
// The same for some families, in the order of --info, and without the positions.
std::vector<std::string> listed_quantities(const SnapshotInfo& info, FamilySet families);
// The file's spelling of a name. One that no family has is a usage error.
std::string find_quantity(const SnapshotInfo& info, const std::string& name);

}  // namespace hubble
