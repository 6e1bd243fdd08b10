#pragma once

#include <algorithm>
#include <optional>

namespace hubble {

// How near a map is to the exact one of its portion.
struct Likeness {
  bool is_merged = false;
  double share = 1;  // Of the particles, where a random subset stands in for merged ones.
  std::optional<double> error =
      0;                 // The estimated sum of the pixels' errors over that of their values, if it is known.
  bool is_final = true;  // Otherwise levels are on their way, and the same request will give a better map.

  bool is_exact() const { return !is_merged && share >= 1; }

  // Takes the worse of the two in each respect.
  void include(const Likeness& other) {
    *this = {is_merged || other.is_merged, std::min(share, other.share),
             error && other.error ? std::max(error, other.error) : std::nullopt, is_final && other.is_final};
  }
};

}  // namespace hubble
