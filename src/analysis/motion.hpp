// Particles with their velocities, where the file has them.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "analysis/subject.hpp"
#include "analysis/sums.hpp"

namespace hubble::analysis {

inline bool have_velocities(const Subject& subject) {
  return std::ranges::all_of(velocity_names, [&](const char* name) { return subject.all_store(name); });
}

// The patches' first field is the mass.
class Movers {
 public:
  Movers(const Subject& subject, std::string task)
      : moving_(have_velocities(subject)),
        rest_(subject.observer.velocity),
        patches_(subject, moving_ ? Names{"mass", "vx", "vy", "vz"} : Names{"mass"}, std::move(task)) {}

  const Patches& patches() const { return patches_; }
  bool are_moving() const { return moving_; }

  // In the file's frame. Empty if the file has none, or it is not finite.
  std::optional<Vec3> velocity(const Patch& patch, size_t slot) const {
    if (!moving_) return std::nullopt;
    const Vec3 velocity = rest_ + Vec3{patch.field(1)[slot], patch.field(2)[slot], patch.field(3)[slot]};
    return std::isfinite(velocity.x + velocity.y + velocity.z) ? std::optional(velocity) : std::nullopt;
  }

 private:
  using Names = std::vector<std::string>;

  bool moving_;
  Vec3 rest_;
  Patches patches_;
};

struct Motion {
  Moment moment;
  Vec3 momentum{0};
  Vec3 angular_momentum{0};  // In the file's frame.

  void add(double mass, Vec3 offset, Vec3 velocity) {
    moment.add(mass, offset);
    momentum += mass * velocity;
    angular_momentum += mass * glm::cross(offset, velocity);
  }
  Vec3 velocity() const { return momentum / moment.mass; }
  // The angular momentum in the frame that moves with the particles.
  Vec3 spin() const { return angular_momentum - glm::cross(moment.weighted_offset, velocity()); }
};

}  // namespace hubble::analysis
