// From a canvas's sums to the planes of Merge::moments, on every back end.
#pragma once

#include "parallel/merge.hpp"

namespace hubble {

// The sums are those of the weights times the squared values, times the values, and alone. They are doubles, and so
// leave 8 digits of a variance where the mean is 10^4 times the standard deviation.
constexpr Moments<double> moments_of(double squares, double values, double weight) {
  const double per_weight = 1 / (weight + (weight == 0 ? 1 : 0));  // So written, a loop over this can be vectorised.
  const double mean = values * per_weight, variance = squares * per_weight - mean * mean;
  // Values in single precision cannot have a smaller variance. What is below it is the rounding of equal ones.
  return {variance > 0x1p-48 * mean * mean ? variance : 0, mean, weight};
}

}  // namespace hubble
