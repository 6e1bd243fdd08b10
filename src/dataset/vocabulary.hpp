// From the quantities and cuts that people type to those that Particles::choose serves.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/built_in_quantities.hpp"
#include "dataset/selection.hpp"
#include "expression/meaning.hpp"

namespace hubble {

// What a typed name or expression comes to.
struct ResolvedQuantity {
  // For Particles::choose, a Layer or a Cut. It holds all that the values depend on, except for the Observer, and is
  // not meant to be read.
  std::string served;
  std::string spoken;              // For legends.
  Dimension dimension;             // Of the values that are served.
  bool is_signed = false;          // Zero is the natural middle of its colours.
  std::optional<double> constant;  // Set where it names no quantity, as with "10km/s".
};

// A box on a phase diagram defines names that begin so, and compares them with bare numbers in the file's units.
inline constexpr std::string_view box_name_prefix = "phase_";

class Population;

enum class Cuts { all, without_the_view };  // The second leaves out those on r, height and the like.

// The names of one snapshot, seen from one place. The header and the definitions must outlive it.
class Vocabulary {
 public:
  // Each definition may use those before it. Without a population, starlight is from the built-in one.
  Vocabulary(const SnapshotInfo& info, const Units& units, UnitSystem system, const Bearings& bearings,
             std::span<const Definition> definitions, const Population* population = nullptr);
  Vocabulary(const Vocabulary&) = delete;

  // These take an unknown name for a stored quantity that this output lacks, as an early one lacks the stars' ages.
  ResolvedQuantity quantity(std::string_view text);
  // The same in the unit of other values, with which it must agree as in a sum. A bare number is in that unit.
  ResolvedQuantity quantity_in(std::string_view text, const Dimension& unit);
  // A range of one quantity stays a plain cut, which kernels apply as they draw. Other conditions become columns, as
  // does the surplus if there would be more than `most` cuts.
  std::vector<Cut> cuts(std::span<const std::string> texts, Cuts which, size_t most);

  // These are for what has just been typed. They refuse unknown names too, and return the text to keep, in which a
  // lone name has the file's spelling.
  std::string checked_quantity(std::string_view text);
  std::string checked_cut(std::string_view text);
  void check_definitions();

 private:
  std::optional<expression::Term> find(const std::string& name);
  expression::Term unknown(const std::string& name) const;
  expression::Term defined(size_t index);
  std::optional<expression::Term> like_built_in(const std::string& name, const expression::Term& term) const;
  expression::Term checked(std::string_view text);

  const SnapshotInfo& info_;
  Bearings bearings_;
  std::span<const Definition> definitions_;
  const Population* population_;
  size_t visible_;  // How many definitions the expression in hand may use.
  bool is_strict_ = false;
  std::map<size_t, expression::Term> defined_;
  expression::Scope scope_;
};

}  // namespace hubble
