#include "render/census.hpp"

#include <algorithm>
#include <cmath>

#include "parallel/world.hpp"

namespace hubble {
namespace {

constexpr double all_round_up_to = 1e5;   // Particles in view. Each takes about a microsecond.
constexpr float smallest_round_h = 1.5F;  // Below it, samples at the pixels' centres are too coarse.

// How many kernels of a mean are round: a part of those in view, within limits.
constexpr double part_afforded = 0.01, fewest_afforded = 4e4, most_afforded = 4e5;

}  // namespace

void ViewCensus::add_size(double particles, float h) {
  if (h >= smallest_round_h)
    by_size_[static_cast<size_t>(std::min(4 * std::log2(h / smallest_round_h), 127.F))] += particles;
}

ViewCensus& ViewCensus::operator+=(const ViewCensus& other) {
  in_view_ += other.in_view_;
  for (size_t bin = 0; bin < by_size_.size(); ++bin) by_size_[bin] += other.by_size_[bin];
  return *this;
}

void ViewCensus::sum_over(const World& world) {
  in_view_ = world.reduced(in_view_, Reduction::sum);
  world.all_reduce(by_size_, Reduction::sum);
}

bool ViewCensus::is_crowded(bool for_means) const {
  return in_view_ > (for_means ? most_afforded / part_afforded : all_round_up_to);
}

// The bin below a tier must be known to overflow it.
float ViewCensus::least_h_that_matters() const {
  const float tier = h_exceeded_by(most_afforded);
  return tier == KernelQuality::never ? smallest_round_h : std::max(tier * std::exp2(-0.25F), smallest_round_h);
}

float ViewCensus::h_exceeded_by(double particles) const {
  size_t bin = by_size_.size();
  while (bin > 0 && (particles -= by_size_[bin - 1]) >= 0) --bin;
  return bin == by_size_.size() ? KernelQuality::never : smallest_round_h * std::exp2(static_cast<float>(bin) / 4);
}

// A mean stays bright out to its kernels' rims. Around a cloud the largest kernels make those rims, and square
// footprints or coarse pixels would show. So the largest are drawn round, and the very largest finely, at equal costs.
KernelQuality ViewCensus::quality(bool for_means, double share) const {
  KernelQuality quality;
  const double afforded = std::clamp(part_afforded * in_view_, fewest_afforded * share, most_afforded * share);
  for (int tier = 0; for_means && tier < KernelQuality::tiers; ++tier) {
    quality.from[tier] = h_exceeded_by(afforded * std::pow(KernelQuality::limit(0) / KernelQuality::limit(tier), 2));
  }
  if (in_view_ <= all_round_up_to * share) quality.from[0] = smallest_round_h;
  return quality;
}

}  // namespace hubble
