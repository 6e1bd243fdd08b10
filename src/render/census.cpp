#include "render/census.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "parallel/world.hpp"

namespace hubble {
namespace {

constexpr double all_round_up_to = 1e5;  // Particles in view. Each takes about a microsecond.

// A mean stays bright out to its kernels' rims. Around a cloud the largest kernels make those rims, and square
// footprints or coarse pixels would show. So the largest are drawn round, and the very largest finely, at equal costs.
// About a hundredth of those in view are round, in a few steps, so that a rough count of them is nearly always enough.
double afforded_by_mean(double in_view, int tier) {
  constexpr double part = 0.01, fewest = 4e4, most_doublings = 3;
  const double doublings = std::clamp(std::round(std::log2(part * in_view / fewest)), 0.0, most_doublings);
  const double coarseness = KernelQuality::limit(0) / KernelQuality::limit(tier);
  return fewest * std::exp2(doublings) * coarseness * coarseness;
}

}  // namespace

ViewCensus::ViewCensus(const SizeCounts& least, const SizeCounts& most) {
  std::inclusive_scan(least.rbegin(), least.rend(), least_.rbegin(), std::plus<double>(), 0.0);
  std::inclusive_scan(most.rbegin(), most.rend(), most_.rbegin(), std::plus<double>(), 0.0);
}

// The root of a count scatters by at most a half, whatever its mean.
ViewCensus ViewCensus::of_sample(const SizeCounts& counts, double fraction) {
  constexpr double leeway = 3.5;
  ViewCensus census(counts, counts);
  if (fraction == 1) return census;
  for (double& least : census.least_)
    least = std::floor(std::pow(std::max(std::sqrt(least) - leeway, 0.0), 2) / fraction);
  for (double& most : census.most_) most = std::ceil(std::pow(std::sqrt(most + 1) + leeway, 2) / fraction);
  return census;
}

ViewCensus& ViewCensus::operator+=(const ViewCensus& other) {
  std::ranges::transform(least_, other.least_, least_.begin(), std::plus());
  std::ranges::transform(most_, other.most_, most_.begin(), std::plus());
  return *this;
}

void ViewCensus::narrow(const ViewCensus& other) {
  std::ranges::transform(least_, other.least_, least_.begin(), std::ranges::max);
  std::ranges::transform(most_, other.most_, most_.begin(), std::ranges::min);
}

void ViewCensus::sum_over(const World& world) {
  std::array<double, 2 * SizeClasses::count> both{};
  std::ranges::copy(most_, std::ranges::copy(least_, both.begin()).out);
  world.all_reduce(both, Reduction::sum);
  std::copy_n(both.begin(), least_.size(), least_.begin());
  std::copy_n(both.begin() + least_.size(), most_.size(), most_.begin());
}

ViewCensus ViewCensus::and_any_more() const {
  ViewCensus open = *this;
  open.most_.fill(std::numeric_limits<double>::infinity());
  return open;
}

ViewCensus::Classes ViewCensus::doubts(bool for_means, double share) const {
  Classes doubts;
  doubts[0] = least_[0] <= all_round_up_to * share && most_[0] > all_round_up_to * share;
  for (int tier = 0; for_means && tier < KernelQuality::tiers; ++tier) {
    const double fewest = afforded_by_mean(least_[0] / share, tier) * share;
    const double most = afforded_by_mean(most_[0] / share, tier) * share;
    if (fewest < most) doubts.set(0);
    for (int size = 1; size < SizeClasses::count; ++size) {
      if (least_[size] <= most && most_[size] > fewest) doubts.set(size);
    }
  }
  return doubts;
}

KernelQuality ViewCensus::quality(bool for_means, double share) const {
  KernelQuality quality;
  for (int tier = 0; for_means && tier < KernelQuality::tiers; ++tier) {
    const double afforded = afforded_by_mean(least_[0] / share, tier) * share;
    for (int size = SizeClasses::count - 1; size > 0 && least_[size] <= afforded; --size)
      quality.from[tier] = SizeClasses::least_h_of(size);
  }
  if (least_[0] <= all_round_up_to * share) quality.from[0] = SizeClasses::smallest_round_h;
  return quality;
}

float ViewCensus::least_h_that_matters() const {
  const Classes open = and_any_more().doubts(true);
  for (int size = 1; size < SizeClasses::count; ++size) {
    if (open[size]) return SizeClasses::least_h_of(size);
  }
  return KernelQuality::never;
}

}  // namespace hubble
