// A neighbour search keeps masses, smoothing lengths and densities in floats. Where those might not hold them, it is
// given copies of the particles in other units, which are powers of two and so change no digit.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/magnitudes.hpp"
#include "dataset/typical.hpp"
#include "parallel/world.hpp"

namespace hubble {

inline constexpr double farthest_coordinate = 0x1p122;  // Distances between such points still fit floats.

// One search. Densities are linear in the masses, so masses that span too many decades for one search are shared out
// among several, whose densities add up.
struct SearchUnits {
  int length = 0;  // These two are exponents.
  int mass = 0;
  double lightest = 0;  // The masses below this, or from `heaviest` on, count as 0.
  double heaviest = infinity;
  bool needs_copies = false;

  double counted(double value) const {  // A mass of the file, in this search.
    return std::abs(value) >= lightest && std::abs(value) < heaviest ? std::ldexp(value, -mass) : 0;
  }
  double of_length() const { return std::ldexp(1.0, length); }
  double of_density() const { return std::ldexp(1.0, mass - 3 * length); }
};

// Collective. For ordinary particles it is one search in the file's units. All have the same unit of length.
std::vector<SearchUnits> units_for_search(const World& world, std::span<const Group* const> groups);
// The same, from what is known of all the particles. `farthest` is the largest size of a coordinate.
std::vector<SearchUnits> units_for_search(Magnitudes masses, double farthest, Typical typical);

// Groups with the same cells, and with positions and masses alone.
std::deque<Group> copies_in(const SearchUnits& units, std::span<const Group* const> groups);

}  // namespace hubble
