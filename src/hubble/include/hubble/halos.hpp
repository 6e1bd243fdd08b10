#pragma once

#include <cstdint>
#include <vector>

#include "hubble/dataset.hpp"

namespace hubble {

// A catalogue as a table, with a row for each halo. Positions are in the file's coordinates, and the rest is in the
// units shown. What is not known is NaN.
struct HUBBLE_API Halos {
  std::vector<int64_t> numbers;  // Rising, as `center halo:N` takes them.
  std::vector<int64_t> hosts;    // The number of the halo that each lies in, or -1.
  Measurements columns;          // Those of `save-halos` from count on, and then a finder's own.

  size_t size() const { return numbers.size(); }
  // The centre, the rest velocity and the unit r200 of a row, for any view of the same output.
  Keywords center(size_t row) const;
};

}  // namespace hubble
