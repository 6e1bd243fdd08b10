// How many particles a view holds, and how large they are: it decides which of them can afford round kernels.
#pragma once

#include <array>

#include "render/job.hpp"

namespace hubble {

class World;

class ViewCensus {
 public:
  void add(double particles) { in_view_ += particles; }
  void add_size(double particles, float h);  // In pixels. Only means need sizes.
  ViewCensus& operator+=(const ViewCensus& other);
  void sum_over(const World& world);  // Collective.

  // Of a whole snapshot. More particles change the quality no further, unless they are for a mean and at least so
  // large.
  bool is_crowded(bool for_means) const;
  float least_h_that_matters() const;

  // `share` is the part of the whole snapshot that was counted.
  KernelQuality quality(bool for_means, double share) const;

 private:
  float h_exceeded_by(double particles) const;

  double in_view_ = 0;
  std::array<double, 128> by_size_{};  // Four bins for each doubling of h.
};

}  // namespace hubble
