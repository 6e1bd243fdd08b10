// Between the floats that columns keep and the doubles that formulas are worked out in, a vector at a time.
#pragma once

#include <span>

namespace hubble::expression {

// values[i] = offset + factor * floats[i].
void widen(const float* floats, double factor, double offset, std::span<double> values);

// Rounds the values to floats. Returns whether any that is not 0 has a size outside least to largest.
bool narrow(std::span<const double> values, float* floats, double least, double largest);

}  // namespace hubble::expression
