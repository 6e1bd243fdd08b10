// How many particles a view holds, and how large they are: it decides which of them can afford round kernels.
#pragma once

#include <array>
#include <bitset>

#include "render/job.hpp"
#include "render/size_classes.hpp"

namespace hubble {

class World;

// For each class of size, it has a lower and an upper bound on the particles that are of that class or a larger one.
// Those of class 0 are thus all that are in view.
class ViewCensus {
 public:
  using Classes = std::bitset<SizeClasses::count>;

  ViewCensus() = default;
  // Of particles that have at least, and at most, these sizes.
  ViewCensus(const SizeCounts& least, const SizeCounts& most);
  // From the counts in a random sample that took this fraction of the particles. It is exact if that is 1, and
  // otherwise each bound fails once in about 10^9 times.
  static ViewCensus of_sample(const SizeCounts& counts, double fraction);

  ViewCensus& operator+=(const ViewCensus& other);
  void narrow(const ViewCensus& other);  // By another census of the same particles.
  void sum_over(const World& world);     // Collective.
  ViewCensus and_any_more() const;       // With no upper bounds, as when further particles are still to be counted.

  // The classes whose bounds are too far apart to tell the quality, and that quality once there are none. `share` is
  // the part of the view's particles that the census is of.
  Classes doubts(bool for_means, double share = 1) const;
  KernelQuality quality(bool for_means, double share = 1) const;

  // More particles change the quality no further, unless they are for a mean and at least so large.
  bool is_crowded(bool for_means) const { return !and_any_more().doubts(for_means)[0]; }
  float least_h_that_matters() const;

 private:
  using Bounds = std::array<double, SizeClasses::count>;  // Whole numbers, so that every rank gets the same sums.

  Bounds least_{}, most_{};
};

}  // namespace hubble
