// The quantities that Particles::choose serves, and what a snapshot's header says about the families and quantities
// that can be shown. A quantity is named by a string: a stored one's name, that of an entry in the registry here, or an
// expression as dataset/vocabulary.hpp makes it. Maps, cuts, streaming, the times between outputs and measurements all
// take any of them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/selection.hpp"
#include "expression/term.hpp"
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

  // A quantity with sources has one of these two.
  // A linear one is a sum of multiples of its sources, which kernels work out as they go, so it takes no memory.
  // It gets the sources' fields in the order above.
  std::function<Field(std::span<const Field> sources, const Observer& observer)> linear;
  // Any other is a column, which is kept until a source or the observer changes. See expression/formula.hpp.
  std::string formula;
};

std::span<const KnownQuantity> known_quantities();
const KnownQuantity* find_known(std::string_view name);  // Null if the name has no entry.

// The quantities that must be on a group before this one can be had from it.
std::vector<std::string> sources_of(const std::string& quantity);

// The string by which an expression is served. It holds its label and its formula.
std::string name_of_expression(const expression::Term& term);
// The same expression, made from the columns' floats even where its sums would have the file's further digits read.
std::string with_rounded_inputs(std::string expression);
bool has_rounded_inputs(std::string_view quantity);
bool is_expression(std::string_view quantity);
std::string_view formula_in(std::string_view quantity);   // It is empty unless the quantity is a computed column.
bool is_of_gas(std::string_view quantity);                // Whether other particles lack it, whatever they store.
bool can_have(Family family, std::string_view quantity);  // Not if it is for the gas alone, or for the stars.
std::string label_of(const Cut& cut);                     // For messages.

// A stored quantity, or an entry of the registry, as a part of an expression.
expression::Term term_of_stored(const SnapshotInfo& info, const std::string& name);

// A computed column must be on the group already: see dataset/computed_columns.hpp.
Field quantity_of(const Group& group, const std::string& quantity, const Observer& observer);

Relative relative_to(const std::string& quantity);
bool is_searched(const std::string& quantity);   // Whether it takes a neighbour search, where the file lacks a source.
std::vector<std::string> searched_quantities();  // Those that a search itself gives.
std::string spoken_name(const std::string& quantity);
Dimension dimension_of(const SnapshotInfo& info, const std::string& quantity);  // Of any but an expression.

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
bool any_serves(std::span<const Part* const> parts, const std::string& name);
// For a message, where none of them serves it: the name of what they lack, which in an expression is one of its inputs.
std::string lacking_in(std::span<const Part* const> parts, const std::string& quantity);

// The stored and derived quantities that some of the parts serve, in the order of a menu: the usual ones first.
std::vector<std::string> quantity_names(const std::vector<const Part*>& parts);
// The same for some families, in the order of --info, and without the positions.
std::vector<std::string> listed_quantities(const SnapshotInfo& info, FamilySet families);

}  // namespace hubble
