// The least and the greatest values of some quantities.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/subject.hpp"

namespace hubble {

struct ValueBounds {
  double least = infinity;
  double most = -infinity;

  bool empty() const { return least > most; }
  void include(ValueBounds other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
};

// One result for each of `floors`: among the values of the quantity with its index that are above it. Any further
// quantities only leave out the families that lack them.
std::vector<ValueBounds> find_extremes(const Subject& subject, const std::vector<std::string>& quantities,
                                       const std::vector<double>& floors);

}  // namespace hubble
