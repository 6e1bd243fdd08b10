// Which particles a layer or a measurement takes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/family.hpp"
#include "core/geometry.hpp"

namespace hubble {

enum class Comparison { less, less_equal, greater, greater_equal, equal, not_equal };
std::string_view symbol_of(Comparison comparison);  // "<=".

// `where "temperature<3e4"`, in the file's units. `mask LEVEL` is the cut density >= LEVEL.
struct Cut {
  std::string quantity;
  Comparison comparison = Comparison::less;
  double value = 0;
  int excess = 0;  // What a whole number beyond 2^53, such as an id, exceeds `value` by.

  bool operator==(const Cut&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(quantity, comparison, value, excess);
  }
};

// The union of the families, Gadget's types and highres, less what a cut rejects.
struct Selection {
  static constexpr size_t most_cuts = 8;

  FamilySet families = FamilySet::all();
  uint32_t types = 0;    // Bit t stands for Gadget's type t.
  bool highres = false;  // The lightest dark particles.
  std::vector<Cut> cuts;

  bool operator==(const Selection&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(families, types, highres, cuts);
  }
};

// Whether a selection takes all or some of the particles of this family and Gadget type.
bool takes(const Selection& selection, Family family, int type);
// Whether it takes only the lightest of them.
bool takes_only_highres(const Selection& selection, Family family, int type);

// The quantities, followed by those that the selection's cuts test.
std::vector<std::string> with_cut_quantities(std::span<const std::string> quantities, const Selection& selection);

// `define NAME=TEXT`, as it was typed.
struct Definition {
  std::string name;
  std::string text;

  bool operator==(const Definition&) const = default;
};

// What vlos, speed, vx, vy and vz are relative to.
struct Observer {
  Vec3 velocity{0};
  Vec3 away{0, 0, -1};  // The line of sight, in the file's axes.

  bool operator==(const Observer&) const = default;
};

}  // namespace hubble
