// What lies under a point of the picture.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/subject.hpp"
#include "render/interaction.hpp"

namespace hubble {

struct Cursor {
  View view;
  Mode mode = Mode::los;
  std::string quantity;  // What `max` compares; empty for the density.
  double column = 0;     // In pixels from the picture's left edge,
  double row = 0;        // and from its bottom edge.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(view, mode, quantity, column, row);
  }
};

// In `max` and `nearest`, the position of the particle that the pixel shows. In `slice`, the point of the plane. Else
// the point of the line of sight where the mass is densest. Empty if no particle is near the cursor.
std::optional<Vec3> point_under(const Subject& subject, const Cursor& cursor);

struct PickedParticle {
  int64_t id = 0;
  Family family = Family::dark;
  Vec3 position{0};
  std::vector<std::pair<std::string, double>> properties;  // All that the file has, and a computed h and density.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, family, position, properties);
  }
};

// The particle at that point.
std::optional<PickedParticle> pick(const Subject& subject, const Cursor& cursor);

// The particle with this id, in any family.
PickedParticle pick_id(const Subject& subject, int64_t id);

}  // namespace hubble
