#pragma once

#include <cstdint>

#include "dataset/selection.hpp"

namespace hubble {

inline constexpr const char* halo_name = "halo";  // The quantity that is the number of a particle's halo.

// How friends-of-friends haloes are found.
struct HaloSearch {
  double spacings = 0.2;        // The linking length over the mean spacing of the linked particles.
  double link = 0;              // The linking length itself, or 0 to go by the spacing.
  uint64_t least_members = 20;  // Of linked particles.
  Selection linked{.families = {}, .highres = true};

  bool operator==(const HaloSearch&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(spacings, link, least_members, linked);
  }
};

}  // namespace hubble
