// What a map keeps for each pixel while it is drawn and merged, and how that becomes the pixel's value.
#pragma once

#include <span>

#include "parallel/merge.hpp"

namespace hubble {

struct Finishing {
  float gain = 1;   // It makes the sum over a subset of the particles as large as that over all.
  float blank = 0;  // The value of a pixel that no particle has reached.
};

// Turns a run of merged pixels into as many values.
using Finish = void (*)(ConstPlanes planes, Finishing finishing, std::span<float> values);

void finish_total(ConstPlanes planes, Finishing finishing, std::span<float> values);   // The sum in plane 0.
void finish_mean(ConstPlanes planes, Finishing finishing, std::span<float> values);    // Plane 0 over plane 1.
void finish_winner(ConstPlanes planes, Finishing finishing, std::span<float> values);  // The value that plane 0 kept.
void finish_spread(ConstPlanes planes, Finishing finishing, std::span<float> values);  // That of Merge::moments.

struct Recipe {
  Merge rule;
  int planes;
  Finish finish;

  // It has no defaults, so that a mode cannot leave a part out.
  constexpr Recipe(Merge its_rule, int its_planes, Finish its_finish)
      : rule(its_rule), planes(its_planes), finish(its_finish) {}

  bool operator==(const Recipe&) const = default;
};

// What any summed mode draws for the standard deviation of a quantity.
inline constexpr Recipe spread_recipe{Merge::moments, 3, finish_spread};

}  // namespace hubble
